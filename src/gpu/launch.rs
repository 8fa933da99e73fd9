//! The calls of OpenCL 1.2 that build the kernel and launch it.
//!
//! `opencl3` panics if it cannot release an object, which is likely once a driver has failed. So
//! whatever has seen a fault is leaked.

use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::context::context::CL_CONTEXT_PLATFORM;
use opencl3::error_codes::ClError;
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_context_properties};

use super::round::GROUPS;
use super::{Device, Fault, Finding, Job, Shape};

/// The work items of a block, one for each of its streams.
const STREAMS: usize = 8;
const SHORTEST_SLEEP: Duration = Duration::from_micros(100);
/// A launch looks very old after the process was suspended, and may still end at any moment.
const LONGEST_SLEEP: Duration = Duration::from_millis(10);

/// The kernel on one device.
pub(super) struct Built {
    kernel: Kernel,
    queue: CommandQueue,
    context: Context,
    lanes: usize,
}

/// The memory of one round on the device, in the order of the kernel's arguments.
pub(super) struct Buffers<'a> {
    jobs: Buffer<u64>,
    first: Buffer<u32>,
    checksums: Buffer<u32>,
    states: Buffer<u64>,
    round: &'a [Job],
    /// The number of blocks in the longest job.
    blocks: u32,
    /// The number of groups of each block that one launch makes.
    groups: u32,
}

impl Built {
    pub(super) fn new(device: &Device, shape: &Shape) -> Result<Self, Fault> {
        let handle = device.handle;
        // Without its platform, the specification leaves open which one a context gets.
        let platform = handle.platform()? as cl_context_properties;
        let properties = [CL_CONTEXT_PLATFORM, platform, 0];
        let context = Context::from_devices(&[handle.id()], &properties, None, null_mut())?;
        let context = ManuallyDrop::new(context);
        let queue = ManuallyDrop::new(CommandQueue::create_default(&context, 0)?);

        let lanes = shape.lanes(handle.local_mem_size()?);
        let build = |has_ptx| {
            Program::create_and_build_from_source(&context, &shape.source(lanes, has_ptx), "")
        };
        // Other drivers run NVIDIA's cards too, but take no PTX. It is only a little faster.
        let program = match device.platform == "NVIDIA CUDA" {
            true => build(true).or_else(|_| build(false)),
            false => build(false),
        };
        let program = program.map_err(|log| {
            let start: Vec<&str> = log.lines().take(3).collect();
            Fault(format!("cannot build the kernel ({})", start.join(" ")))
        })?;
        // The kernel keeps its program alive.
        let kernel = Kernel::create(&program, "sift")?;
        let widest = handle.max_work_item_sizes()?.first().copied();
        let most = kernel.get_work_group_size(handle.id())?;
        Ok(Self {
            kernel,
            queue: ManuallyDrop::into_inner(queue),
            context: ManuallyDrop::into_inner(context),
            lanes: lanes.min(most).min(widest.unwrap_or(1)).max(1),
        })
    }

    fn copy_of<T>(&self, values: &mut [T]) -> Result<Buffer<T>, ClError> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        // SAFETY: the call copies this many values from the pointer before it returns.
        unsafe {
            Buffer::create(
                &self.context,
                flags,
                values.len(),
                values.as_mut_ptr().cast(),
            )
        }
    }

    /// Copies a round to the device, for launches of `groups` groups and jobs of `blocks` blocks.
    pub(super) fn load<'a>(
        &self,
        round: &'a [Job],
        blocks: u32,
        groups: u32,
    ) -> Result<Buffers<'a>, Fault> {
        let words = |job: &Job| {
            let [a, b, c, d] = job.key;
            [a, b, c, d, job.first_block, job.tries.into()]
        };
        let all_blocks = round.len() * blocks as usize;
        // Whole blocks save no state, but a buffer may not be empty.
        let states = match groups {
            GROUPS => 1,
            _ => all_blocks * STREAMS * 4,
        };
        let jobs = self.copy_of(&mut Vec::from_iter(round.iter().flat_map(words)))?;
        let jobs = ManuallyDrop::new(jobs);
        let first = self.copy_of(&mut Vec::from_iter(round.iter().map(|job| job.tries)))?;
        let first = ManuallyDrop::new(first);
        let checksums = ManuallyDrop::new(self.copy_of(&mut vec![0; all_blocks])?);
        Ok(Buffers {
            // SAFETY: no memory of ours is named.
            states: unsafe {
                Buffer::create(&self.context, CL_MEM_READ_WRITE, states, null_mut())
            }?,
            jobs: ManuallyDrop::into_inner(jobs),
            first: ManuallyDrop::into_inner(first),
            checksums: ManuallyDrop::into_inner(checksums),
            round,
            blocks,
            groups,
        })
    }

    /// Makes this part of every block, and says how long that took. Parts must come in order.
    pub(super) fn launch(&mut self, buffers: &Buffers<'_>, part: u32) -> Result<Duration, Fault> {
        let Buffers { blocks, groups, .. } = *buffers;
        let (from, to) = (part * groups, (part + 1) * groups);
        assert!(to <= GROUPS, "a block has no part {part}");
        let memory = [
            buffers.jobs.get(),
            buffers.first.get(),
            buffers.checksums.get(),
            buffers.states.get(),
        ];
        let numbers = [buffers.round.len() as u32, blocks, from, to];
        let items = (buffers.round.len() * blocks as usize * STREAMS).next_multiple_of(self.lanes);
        let started = Instant::now();
        // SAFETY: these are the kernel's four buffers and four `uint`s, and `load` has sized the
        // buffers for these numbers. Items past the last block return at once, and a work-group has
        // at most `LANES` items. The call reads the two sizes before it returns.
        let event = unsafe {
            for (index, buffer) in (0..).zip(&memory) {
                self.kernel.set_arg(index, buffer)?;
            }
            for (index, number) in (4..).zip(&numbers) {
                self.kernel.set_arg(index, number)?;
            }
            let kernel = self.kernel.get();
            (self.queue).enqueue_nd_range_kernel(kernel, 1, null(), &items, &self.lanes, &[])?
        };
        let event = ManuallyDrop::new(event);
        // Only a flush promises that the launch starts without a blocking call.
        self.queue.flush()?;
        sleep_through(&event, started)?;
        drop(ManuallyDrop::into_inner(event));
        Ok(started.elapsed())
    }

    fn read(&self, buffer: &Buffer<u32>, length: usize) -> Result<Vec<u32>, ClError> {
        let mut values = vec![0; length];
        // SAFETY: the read blocks, so the driver is done with `values` when it returns.
        unsafe { (self.queue).enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut values, &[]) }?;
        Ok(values)
    }

    /// Reads the results back. Call it after the last part.
    pub(super) fn findings(&self, buffers: &Buffers<'_>) -> Result<Vec<Finding>, Fault> {
        let (round, blocks) = (buffers.round, buffers.blocks as usize);
        let first = self.read(&buffers.first, round.len())?;
        let checksums = self.read(&buffers.checksums, round.len() * blocks)?;
        let answers = round.iter().zip(first).zip(checksums.chunks(blocks));
        let findings = answers.map(|((job, first), sums)| Finding::new(job, first, sums));
        Ok(findings.collect())
    }
}

/// NVIDIA's and Intel's drivers spin a core in a blocking call. This wakes about 1% late.
fn sleep_through(launch: &Event, started: Instant) -> Result<(), Fault> {
    loop {
        let age = started.elapsed();
        match launch.command_execution_status()?.0 {
            CL_COMPLETE => return Ok(()),
            error if error < 0 => return Err(ClError(error).into()),
            _ => std::thread::sleep((age / 64).clamp(SHORTEST_SLEEP, LONGEST_SLEEP)),
        }
    }
}
