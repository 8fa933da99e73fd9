//! What a card is asked in one round, and what it answers.

/// The tries in a block.
pub(crate) const BLOCK: u32 = 1 << 16;
/// A block is made in this many groups of tries, one after another.
pub(super) const GROUPS: u32 = 2048;

/// Consecutive tries of one trial, from the start of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    /// The trial's key.
    pub(crate) key: [u64; 4],
    pub(crate) first_block: u64,
    /// The number of tries, from 1 to 2³¹.
    pub(crate) tries: u32,
}

impl Job {
    pub(crate) fn blocks(&self) -> u32 {
        self.tries.div_ceil(BLOCK)
    }

    /// The job's block with this index, as a job of its own.
    pub(crate) fn block(&self, block: u32) -> Self {
        Self {
            key: self.key,
            first_block: self.first_block + u64::from(block),
            tries: BLOCK.min(self.tries - block * BLOCK),
        }
    }
}

/// What a card says of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    /// The first try that succeeds, counted from the job's start.
    pub(crate) solved: Option<u32>,
    /// A checksum for each block before the one that succeeds, or for all if none does.
    pub(crate) checksums: Vec<u32>,
}

impl Finding {
    /// From the kernel's `first`, and its checksums of at least the job's blocks.
    pub(super) fn new(job: &Job, first: u32, checksums: &[u32]) -> Self {
        let solved = (first < job.tries).then_some(first);
        let whole = solved.map_or(job.blocks(), |solved| solved / BLOCK);
        Self {
            solved,
            checksums: checksums[..whole as usize].to_vec(),
        }
    }

    /// The number of blocks that it covers: none past a success.
    pub(crate) fn blocks(&self) -> u32 {
        self.checksums.len() as u32 + u32::from(self.solved.is_some())
    }

    /// The finding for the block with this index.
    pub(crate) fn block(&self, block: u32) -> Self {
        let checksum = self.checksums.get(block as usize).copied();
        Self {
            solved: self
                .solved
                .filter(|_| checksum.is_none())
                .map(|at| at % BLOCK),
            checksums: Vec::from_iter(checksum),
        }
    }
}
