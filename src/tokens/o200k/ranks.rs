//! The rank of each o200k token, looked up by its bytes.

const HEADER: &[u8] = b"o200k v1";
const TOKENS: usize = 199_998;
const RANK_BITS: u32 = 18;
const SLOT_BITS: u32 = 19;
const SLOTS: usize = 1 << SLOT_BITS;

pub(super) struct Ranks {
    /// The header, each token's length in rank order, then the tokens' bytes.
    asset: Vec<u8>,
    /// Where each token starts in `asset`, and where the last one ends.
    starts: Vec<u32>,
    /// Open addressing: 0, or a rank under a tag from the hash. Filling it is as quick as reading it from a file.
    slots: Vec<u32>,
}

impl Ranks {
    pub fn new(asset: Vec<u8>) -> Option<Self> {
        let lengths = asset.strip_prefix(HEADER)?.get(..TOKENS)?;
        let mut starts = Vec::with_capacity(TOKENS + 1);
        let mut slots = vec![0; SLOTS];
        starts.push((HEADER.len() + TOKENS) as u32);
        // In batches, because a WebAssembly engine swaps in optimised code only between calls.
        for batch in lengths.chunks(2048) {
            index(&asset, batch, &mut starts, &mut slots)?;
        }
        (starts[TOKENS] as usize == asset.len()).then_some(Self { asset, starts, slots })
    }

    #[inline]
    pub fn get(&self, bytes: &[u8]) -> Option<u32> {
        let (mut slot, tag) = place(bytes);
        while self.slots[slot] != 0 {
            let rank = (self.slots[slot] ^ tag) as usize;
            if rank < 1 << RANK_BITS && self.asset[self.starts[rank] as usize..self.starts[rank + 1] as usize] == *bytes
            {
                return Some(rank as u32);
            }
            slot = (slot + 1) % SLOTS;
        }
        None
    }
}

#[inline(never)]
fn index(asset: &[u8], lengths: &[u8], starts: &mut Vec<u32>, slots: &mut [u32]) -> Option<()> {
    let mut start = *starts.last()? as usize;
    for &length in lengths {
        let end = start + usize::from(length);
        let (mut slot, tag) = place(asset.get(start..end)?);
        while slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = tag | (starts.len() - 1) as u32;
        starts.push(end as u32);
        start = end;
    }
    Some(())
}

/// A token's first slot and its tag, which is never 0. Only its length and its two ends are hashed.
#[inline(always)]
fn place(bytes: &[u8]) -> (usize, u32) {
    let ends = if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from_le_bytes(*head) ^ u64::from_le_bytes(*tail).rotate_left(29)
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*head)) << 32 | u64::from(u32::from_le_bytes(*tail))
    } else {
        bytes.iter().fold(0, |ends, &byte| ends << 8 | u64::from(byte))
    };
    let hash = (ends ^ ends >> 31 ^ (bytes.len() as u64) << 24).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> (64 - SLOT_BITS)) as usize, ((hash >> 32) as u32) << (RANK_BITS + 1) | 1 << RANK_BITS)
}
