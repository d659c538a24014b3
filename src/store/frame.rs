//! The frames that a journal is made of.
//!
//! A frame is a 2-byte marker, a tag, the payload's length, a CRC-32, and the payload. Numbers are little-endian
//! `u32`. The checksum covers the tag, length and payload, and starts from a salt, so that a frame is valid only in
//! the journal it was written for. After damage, the marker shows where the next frame may start.

const MARKER: [u8; 2] = [0xF5, 0x1D];
/// The bytes that a frame adds to its payload.
pub const OVERHEAD: usize = MARKER.len() + 1 + 4 + 4;
pub const MAX_PAYLOAD: usize = 16 << 20;
pub const MAX_FRAME: usize = OVERHEAD + MAX_PAYLOAD;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    Header = b'H',
    Record = b'R',
    /// A writer has seen all earlier damage, and goes on as if those records were never written. The payload is its
    /// signature, if it gave one.
    Resumed = b'S',
}

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub tag: Tag,
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    pub fn size(self) -> usize {
        OVERHEAD + self.payload.len()
    }

    pub fn encode(self, salt: u32) -> Vec<u8> {
        [&MARKER[..], &[self.tag as u8], &self.length(), &self.checksum(salt), self.payload].concat()
    }

    /// The intact frame at the start of `bytes`, if there is one.
    pub fn decode(bytes: &'a [u8], salt: u32) -> Option<Self> {
        let (&tag, rest) = bytes.strip_prefix(&MARKER)?.split_first()?;
        let (&length, rest) = rest.split_first_chunk()?;
        let (&checksum, rest) = rest.split_first_chunk()?;
        let tag = [Tag::Header, Tag::Record, Tag::Resumed].into_iter().find(|&known| known as u8 == tag)?;
        let payload = rest.get(..u32::from_le_bytes(length) as usize)?;
        let frame = Self { tag, payload };
        (payload.len() <= MAX_PAYLOAD && frame.checksum(salt) == checksum).then_some(frame)
    }

    fn length(self) -> [u8; 4] {
        (self.payload.len() as u32).to_le_bytes()
    }

    fn checksum(self, salt: u32) -> [u8; 4] {
        let mut crc = crc32fast::Hasher::new_with_initial(salt);
        crc.update(&[self.tag as u8]);
        crc.update(&self.length());
        crc.update(self.payload);
        crc.finalize().to_le_bytes()
    }
}

/// Every intact frame in `bytes`, with its offset. Anything between them is damage.
pub fn intact_frames(bytes: &[u8], salt: u32) -> impl Iterator<Item = (usize, Frame<'_>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, frame) =
            (next..bytes.len()).find_map(|at| Some((at, Frame::decode(&bytes[at..], salt)?)))?;
        next = at + frame.size();
        Some((at, frame))
    })
}
