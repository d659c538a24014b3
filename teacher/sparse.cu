// The student's two sparse operations. sparse.py has their plain twins, which say what they compute.
//
// Common rows would make every thread add to the same address, so gradients are summed in several copies.

#include <cuda_bf16.h>

typedef __nv_bfloat16 Half;
constexpr int WARP = 32;

// One thread for each channel of each bag.
__global__ void bags_forward(const float* table, const short* rows, Half* sums, long total, int size, int channels) {
    long thread = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= total) return;
    const short* bag = rows + thread / channels * size;
    float sum = 0;
    for (int item = 0; item < size && bag[item] >= 0; item++) sum += table[bag[item] * channels + thread % channels];
    sums[thread] = sum;
}

__global__ void bags_backward(float* tables, const short* rows, const Half* sums, long total, int size, int channels,
                              int table_size, int copies) {
    long thread = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= total) return;
    const short* bag = rows + thread / channels * size;
    float* table = tables + (long)(blockIdx.x % copies) * table_size + thread % channels;
    float gradient = sums[thread];
    if (gradient == 0) return;
    for (int item = 0; item < size && bag[item] >= 0; item++) atomicAdd(table + bag[item] * channels, gradient);
}

__device__ float clip(float x, float limit) { return fminf(fmaxf(x, 0), limit); }

__device__ bool is_unclipped(float x, float limit) { return x > 0 && x < limit; }

// One warp for each position, and a lane for each channel that is sent. The last row of `weights` is the inbox.
// Backwards, `results` are the nodes' gradients, and `outputs` are those of the forward pass.
template <bool BACKWARD>
__global__ void exchange(const Half* nodes, const float* weights, const int* edges, Half* results, const Half* outputs,
                         const Half* gradients, float* weight_gradients, int node_count, int edge_count, int kinds,
                         int copies, float limit) {
    extern __shared__ float memory[];
    int lane = threadIdx.x;
    float* sums = memory + lane;
    Half* sent = (Half*)(memory + node_count * WARP) + lane;
    Half* returned = sent + node_count * WARP;
    long first = (long)blockIdx.x * node_count * 2 * WARP + lane;
    float inbox = BACKWARD ? 0 : weights[kinds * WARP + lane], inbox_gradient = 0;
    if (BACKWARD) weight_gradients += (long)(blockIdx.x % copies) * (kinds + 1) * WARP + lane;
#pragma unroll 8
    for (int node = 0; node < node_count; node++) {
        long at = first + node * 2 * WARP;
        float kept = nodes[at + WARP];
        sums[node * WARP] = inbox;
        sent[node * WARP] = clip(nodes[at], limit);
        if (BACKWARD) {
            float of_received = gradients[at], of_kept = gradients[at + WARP];
            if (!is_unclipped(outputs[at], limit)) of_received = 0;
            returned[node * WARP] = of_received;
            inbox_gradient += of_received;
            results[at + WARP] = is_unclipped(kept, limit) ? of_kept : 0.0f;
        } else {
            results[at + WARP] = clip(kept, limit);
        }
    }
    // Each lane fetches an edge for the others, and weights are fetched some at a time, to hide the wait for memory.
    constexpr int GROUP = 8;
    for (int start = 0; start < edge_count; start += WARP) {
        int own = edges[(long)blockIdx.x * edge_count + start + lane];
        for (int group = 0; group < WARP && __shfl_sync(~0u, own, group) >= 0; group += GROUP) {
            int edge[GROUP];
            float weight[GROUP];
#pragma unroll
            for (int item = 0; item < GROUP; item++) {
                edge[item] = __shfl_sync(~0u, own, group + item);
                weight[item] = edge[item] < 0 ? 0 : weights[(edge[item] >> 16) * WARP + lane];
            }
#pragma unroll
            for (int item = 0; item < GROUP; item++) {
                if (edge[item] < 0) continue;
                int a = (edge[item] & 255) * WARP, b = (edge[item] >> 8 & 255) * WARP;
                float from_a = BACKWARD ? returned[a] : sent[a], from_b = BACKWARD ? returned[b] : sent[b];
                sums[a] += weight[item] * from_b;
                sums[b] += weight[item] * from_a;
                float gradient = from_a * (float)sent[b] + from_b * (float)sent[a];
                if (BACKWARD && gradient != 0) atomicAdd(weight_gradients + (edge[item] >> 16) * WARP, gradient);
            }
        }
    }
    for (int node = 0; node < node_count; node++) {
        float sum = sums[node * WARP];
        results[first + node * 2 * WARP] = !BACKWARD ? clip(sum, limit) : is_unclipped(sent[node * WARP], limit) ? sum : 0.0f;
    }
    if (BACKWARD) atomicAdd(weight_gradients + kinds * WARP, inbox_gradient);
}

extern "C" void run_bags(float* table, short* rows, Half* sums, int bags, int size, int channels, int table_size,
                         int copies, cudaStream_t stream) {
    long total = (long)bags * channels;
    int blocks = (total + 255) / 256;
    if (copies == 0) bags_forward<<<blocks, 256, 0, stream>>>(table, rows, sums, total, size, channels);
    else bags_backward<<<blocks, 256, 0, stream>>>(table, rows, sums, total, size, channels, table_size, copies);
}

extern "C" void run_exchange(Half* nodes, float* weights, int* edges, Half* results, Half* outputs, Half* gradients,
                             float* weight_gradients, int positions, int node_count, int edge_count, int kinds,
                             int copies, float limit, cudaStream_t stream) {
    auto kernel = copies == 0 ? exchange<false> : exchange<true>;
    int bytes = node_count * WARP * (sizeof(float) + 2 * sizeof(Half));
    kernel<<<positions, WARP, bytes, stream>>>(nodes, weights, edges, results, outputs, gradients, weight_gradients,
                                               node_count, edge_count, kinds, copies, limit);
}
