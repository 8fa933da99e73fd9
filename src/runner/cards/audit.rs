//! Holds what a card says against the CPU.

use crate::algorithm::{End, Kernel, Offload, Search, Span, Tally, Watch};
use crate::experiment::Case;
use crate::gpu::{BLOCK, Fault, Finding, Job, Shape};
use crate::random::{Key, Stream};

/// The CPU repeats one block in this many, and one of every round. For the largest cards
/// that takes a part of one core.
const SHARE: u32 = 4096;

pub(super) struct Auditor<'a> {
    case: &'a Case,
    search: Box<dyn Search>,
    offload: Box<dyn Offload>,
    /// A trial's key, and a try that succeeds if the case has such a one.
    known: (Key, u64),
}

impl<'a> Auditor<'a> {
    pub(super) fn new(case: &'a Case, kernel: Kernel) -> Self {
        let offload = ((case.entry.offload)(case.n)).expect("only such cases go to a card");
        let any = (Key::new(0, "self-test"), 100_000);
        Self {
            case,
            search: case.entry.search(case.n, &case.params, kernel),
            known: offload.known_solution().unwrap_or(any),
            offload,
        }
    }

    pub(super) fn shape(&self) -> Shape {
        self.offload.shape()
    }

    /// The block of the known solution. It ends every round, since a card that has begun to miss
    /// solutions would pass nearly every audit of another block.
    pub(super) fn canary(&self) -> Job {
        Job {
            key: self.known.0.words(),
            first_block: self.known.1 / u64::from(BLOCK),
            tries: BLOCK,
        }
    }

    /// The canary, limits on either side of its solution, the block before it too, and far blocks.
    pub(super) fn self_test(&self) -> [Job; 5] {
        let (canary, place) = (self.canary(), (self.known.1 % u64::from(BLOCK)) as u32);
        let block = canary.first_block;
        let jobs = [
            (block, BLOCK),
            (block, place + 1),
            (block, place.max(1)),
            (block.saturating_sub(1), 2 * BLOCK),
            (1 << 43, BLOCK + 1001),
        ];
        jobs.map(|(first_block, tries)| Job {
            first_block,
            tries,
            ..canary
        })
    }

    /// Makes tries `from..to` of a job on the CPU. A solution is returned only if it is valid.
    fn make(&mut self, job: &Job, from: u32, to: u32) -> (Tally, Option<Vec<u32>>) {
        let (start, watch) = (job.first_block * u64::from(BLOCK), Watch::never());
        let tries = start + u64::from(from)..start + u64::from(to);
        let (case, mut solution) = (self.case, None);
        let span = Span::new(job.key.into(), tries, &watch);
        let tally = self.search.run(&span, &mut |cells| {
            let verdict = (case.entry.problem.check)(case.n, cells);
            solution = verdict.ok().map(|()| cells.to_vec());
        });
        (tally, solution)
    }

    /// What a sound card finds.
    pub(super) fn truth(&mut self, job: &Job) -> Finding {
        let tally = self.make(job, 0, job.tries).0;
        let solved = (tally.end == End::Solved).then(|| tally.tries as u32 - 1);
        let whole = 0..solved.map_or(job.blocks(), |solved| solved / BLOCK);
        let checksum = |it: Job| (self.offload).checksum(it.key.into(), it.first_block, it.tries);
        Finding {
            solved,
            checksums: whole.map(|block| job.block(block)).map(checksum).collect(),
        }
    }

    /// Makes the whole job again.
    pub(super) fn compare(&mut self, job: &Job, said: &Finding) -> Result<(), Fault> {
        let truth = self.truth(job);
        let first = |finding: &Finding| finding.solved.unwrap_or(u32::MAX);
        match first(said).cmp(&first(&truth)) {
            std::cmp::Ordering::Less => Err(invented()),
            std::cmp::Ordering::Greater => Err(Fault("missed a solution".to_owned())),
            _ if *said != truth => Err(Fault("made a block of tries wrongly".to_owned())),
            _ => Ok(()),
        }
    }

    /// Makes a few blocks of a round again, chosen by the round's first job.
    pub(super) fn sample(&mut self, jobs: &[Job], findings: &[Finding]) -> Result<(), Fault> {
        let mut chance = Stream::new(Key::from(jobs[0].key).child(jobs[0].first_block));
        for _ in 0..=jobs.iter().map(Job::blocks).sum::<u32>() / SHARE {
            let at = chance.below(jobs.len() as u64) as usize;
            let block = chance.below(findings[at].blocks().into()) as u32;
            self.compare(&jobs[at].block(block), &findings[at].block(block))?;
        }
        Ok(())
    }

    /// The cells of a try that is said to succeed, from making it again.
    pub(super) fn solution(&mut self, job: &Job, solved: u32) -> Result<Vec<u32>, Fault> {
        self.make(job, solved, solved + 1).1.ok_or_else(invented)
    }
}

fn invented() -> Fault {
    Fault("found a solution that is none".to_owned())
}
