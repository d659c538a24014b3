//! What Slurm has given to the running task.

use crate::arena::MatchSettings;

/// Slurm gives memory in MiB.
const MEMORY_UNIT: u64 = 1 << 20;

/// Each part is `None` outside Slurm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub cores: Option<u16>,
    /// In bytes.
    pub memory: Option<u64>,
}

impl Allocation {
    /// Reads the task's environment, which `variable` looks up.
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        // `--mem=0` asks for all of a node's memory, and so gives no figure.
        let number = |name| variable(name)?.parse::<u64>().ok().filter(|&number| number > 0);
        let cores = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
        let by_core = || number("SLURM_MEM_PER_CPU")?.checked_mul(cores?);
        let memory = number("SLURM_MEM_PER_NODE").or_else(by_core);
        Self {
            cores: cores.and_then(|cores| cores.try_into().ok()),
            memory: memory.and_then(|memory| memory.checked_mul(MEMORY_UNIT)),
        }
    }

    /// How many games fit at once. The engines of a game take turns, so it needs the cores of the hungrier one.
    pub fn concurrency(self, settings: &MatchSettings) -> u16 {
        let threads = settings.engines.iter().filter_map(|engine| engine.threads).max().unwrap_or(1);
        (self.cores.unwrap_or(1) / threads).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(environment: &str) -> (Option<u16>, Option<u64>) {
        let variable = |name: &str| {
            let value = environment.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            value.map(str::to_owned)
        };
        let Allocation { cores, memory } = Allocation::read(variable);
        (cores, memory.map(|bytes| bytes >> 20))
    }

    #[test]
    fn the_task_gets_what_it_asked_for_or_else_what_it_has_of_the_node() {
        assert_eq!(read(""), (None, None));
        assert_eq!(read("SLURM_CPUS_ON_NODE=64 SLURM_MEM_PER_NODE=0"), (Some(64), None));
        assert_eq!(read("SLURM_CPUS_ON_NODE=8 SLURM_MEM_PER_NODE=900"), (Some(8), Some(900)));
        assert_eq!(
            read("SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=3 SLURM_MEM_PER_CPU=100"),
            (Some(3), Some(300))
        );
    }
}
