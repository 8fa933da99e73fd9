//! The supervising process. It runs one program at a time, passes its output on, holds it to its
//! limits, and leaves nothing of it behind.

use std::borrow::Cow;
use std::io::{self, BufReader, Read, Write};
use std::time::{Duration, Instant};

use super::messages::{self, Ended, Kind, Launch, Message, Moment, SILENCE, Status, Stream};
use super::running::Running;
use super::system::{self, Channel, Events, waiting_in};
use super::temporary::Temporary;

/// From asking a program to end until killing it.
const GRACE: Duration = Duration::from_secs(1);
/// Passing output on takes microseconds. After this, lasvegas is behind with its reading; and
/// after the second it is suspended.
const BEHIND: Duration = Duration::from_millis(1);
const SUSPENDED: Duration = Duration::from_secs(1);
/// A pipe with so many bytes may be full: Linux gives it 16 pages, and fills at least half of each.
const FULL_PIPE: u64 = 32 << 10;
/// The least time between two looks at the memory in use.
const LOOK: Duration = Duration::from_millis(20);
/// How often to ask whether processes are left, where the system does not tell of their end.
const ROLL_CALL: Duration = Duration::from_millis(5);

/// A worker that does nothing for so long has probably not flushed. One that is not yet ready is
/// given up after the second time, or after the third however busy it is.
const IDLE: [Duration; 3] = [
    Duration::from_secs(5),
    Duration::from_secs(30),
    Duration::from_secs(600),
];

struct Supervisor {
    /// While it waits for a request.
    worker: Option<Running>,
    channel: Channel,
    events: Events,
    buffer: Vec<u8>,
    /// The last output of a worker's trial. It goes with the record, to wake lasvegas only once.
    unsent: Vec<u8>,
}

/// Serves the channel on standard input until it ends.
pub(super) fn serve() -> io::Result<()> {
    system::set_up_supervisor()?;
    let mut supervisor = Supervisor {
        worker: None,
        channel: Channel::of_supervisor()?,
        events: Events::new()?,
        buffer: vec![0; 1 << 16],
        unsent: Vec::new(),
    };
    let mut temporary = Temporary::default();
    loop {
        while !supervisor.channel.is_readable(Duration::from_secs(3600))? {}
        // No second launch comes before the first is answered, so the buffer takes only one.
        let Ok(Message::Record(record)) = messages::receive(BufReader::new(&supervisor.channel))
        else {
            return Ok(());
        };
        let launch: Launch = serde_json::from_slice(&record)?;
        temporary.0.clone_from(&launch.temporary);
        let ended = supervisor.run(&launch)?;
        messages::send_record(&mut supervisor.unsent, &ended)?;
        (&supervisor.channel).write_all(&supervisor.unsent)?;
        supervisor.unsent.clear();
    }
}

/// A worker ends when its input does, and has as long for that as at a limit.
impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Some(mut worker) = self.worker.take() {
            worker.service = None;
            let closed = Instant::now();
            while worker.reap() && !worker.has_exited && closed.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(1));
            }
            worker.end_everything();
        }
    }
}

impl Supervisor {
    fn run(&mut self, launch: &Launch) -> io::Result<Ended> {
        let mut running = match (launch.kind, self.worker.take()) {
            (Kind::Request { .. }, Some(worker)) => worker,
            (Kind::Request { .. }, None) => return Ok(Ended::with(Status::Gone)),
            _ => match Running::start(launch) {
                Ok(running) => running,
                Err(why) => return Ok(Ended::with(Status::NotStarted(why))),
            },
        };
        let ended = match launch.kind {
            Kind::Request { is_watched } => self.serve_request(&mut running, launch, is_watched),
            Kind::Once | Kind::Worker => self.follow(&mut running, launch),
        };
        match &ended {
            Ok(ended) if ended.status == Status::Ready && !running.has_exited => {
                if launch.kind == Kind::Worker {
                    running.family.meter_worker();
                }
                self.worker = Some(running);
            }
            _ => running.end_everything(),
        }
        ended
    }

    /// Passes on all that a process prints until it ends, or a worker until it is ready.
    fn follow(&mut self, running: &mut Running, launch: &Launch) -> io::Result<Ended> {
        self.watch(running, launch)?;
        if !matches!(running.end, Some((Status::Ready, _))) {
            running.end_everything();
            // All that is left was in the pipes when their writers died.
            let dying = Instant::now();
            while dying.elapsed() < GRACE && self.pass_on(running, Duration::ZERO)? {}
        } else if running.pipes[1]
            .as_ref()
            .is_some_and(|pipe| waiting_in(pipe) > 0)
        {
            self.forward(running, Stream::Err)?;
        }
        Ok(running.ended(launch.max_memory))
    }

    fn serve_request(
        &mut self,
        worker: &mut Running,
        launch: &Launch,
        is_watched: bool,
    ) -> io::Result<Ended> {
        let readies = |worker: &Running| worker.service.as_ref().map_or(0, |it| it.readies);
        // What it has printed since it was ready belongs to no trial.
        self.pass_on(worker, Duration::ZERO)?;
        if readies(worker) > 1 {
            return Ok(Ended::with(Status::OutOfStep));
        } else if worker.has_exited {
            return Ok(Ended::with(Status::Gone));
        }
        worker.request(launch)?;
        let ended = self.follow(worker, launch)?;
        if is_watched && ended.status == Status::Ready {
            self.let_settle(worker, Duration::from_nanos(ended.nanos))?;
        }
        let input = &mut worker.service.as_mut().expect("it is a worker").input;
        let unread = match ended.status {
            Status::Ready => input.unread(),
            _ => input.unread_at_end(),
        };
        Ok(match ended.status {
            // It may leave the line end for the next time.
            Status::Ready if unread > 1 || readies(worker) > 1 => Ended::with(Status::OutOfStep),
            Status::Exit(_) | Status::Signal(_) if unread >= launch.input.len().max(1) => {
                Ended::with(Status::Gone)
            }
            _ => ended,
        })
    }

    /// A worker that has read a request into a buffer, and used only a part, takes the rest for
    /// another. So wait as long as another trial would take, and then for as long as it works.
    fn let_settle(&mut self, worker: &mut Running, trial: Duration) -> io::Result<()> {
        let (began, mut before) = (Instant::now(), None);
        while !worker.has_exited && began.elapsed() < 2 * GRACE {
            let now = worker.family.cpu_time_so_far();
            let has_worked = before
                .zip(now)
                .is_some_and(|(before, now)| now > before + LOOK / 20);
            if !has_worked && began.elapsed() >= LOOK.max(2 * trial).min(GRACE) {
                break;
            }
            before = now;
            std::thread::sleep(LOOK);
            self.pass_on(worker, Duration::ZERO)?;
        }
        Ok(())
    }

    /// Until the leader has exited; after a limit, until all have, or their time to is over.
    fn watch(&mut self, running: &mut Running, launch: &Launch) -> io::Result<()> {
        let (max_memory, mut next_look, mut is_told) = (launch.max_memory, LOOK, false);
        while !running.is_over {
            let now = running.clock();
            let is_large = running.has_passed(max_memory);
            let wait = match running.stopped {
                None if now >= running.limit || is_large => {
                    let is_late = now >= running.limit;
                    // What it has printed by now was printed in time.
                    self.pass_on(running, Duration::ZERO)?;
                    running.stop(if is_late {
                        Status::MaxSeconds
                    } else {
                        Status::MaxMemory
                    });
                    continue;
                }
                None if now >= next_look => {
                    let cpu_time = running.family.look();
                    if let Some(service) = &mut running.service {
                        let idle = cpu_time.map_or(Duration::ZERO, |it| service.idle_for(now, it));
                        let is_starting = launch.kind == Kind::Worker;
                        if !is_told && (idle >= IDLE[0] || is_starting && now >= IDLE[1]) {
                            messages::send(&self.channel, SILENCE, Moment::default(), &[])?;
                            is_told = true;
                        }
                        if is_starting && (idle >= IDLE[1] || now >= IDLE[2]) {
                            running.stop(Status::MaxSeconds);
                        }
                    }
                    // A look may read every process of the machine, and must stay a small part of the time.
                    let share = if max_memory.is_some() { 20 } else { 200 };
                    next_look =
                        now + LOOK.max(running.clock().saturating_sub(now).min(LOOK) * share);
                    Duration::ZERO
                }
                None => running.limit.min(next_look) - now,
                Some(since) if since.elapsed() >= GRACE => {
                    running.overtime = GRACE;
                    break;
                }
                Some(_) if running.has_exited && !running.family.is_each_end_told() => {
                    if !running.reap() {
                        break;
                    }
                    ROLL_CALL
                }
                Some(since) => GRACE.saturating_sub(since.elapsed()),
            };
            self.pass_on(running, wait)?;
        }
        Ok(())
    }

    /// Waits so long for something to happen. Returns whether there was output, and an error if
    /// the work is to stop.
    fn pass_on(&mut self, running: &mut Running, wait: Duration) -> io::Result<bool> {
        let input = running.service.as_mut().map(|it| &mut it.input);
        let (family, pipes) = (&running.family, &running.pipes);
        let happened = (self.events).wait(&self.channel, family, pipes, input, wait)?;
        if happened.must_stop {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if happened.has_child_ended {
            running.reap();
        }
        let mut had_output = false;
        for stream in [Stream::Out, Stream::Err] {
            if happened.is_readable[stream as usize] {
                had_output |= self.forward(running, stream)?;
            }
        }
        Ok(had_output)
    }

    /// Passes on what a pipe holds. Returns false at its end.
    fn forward(&mut self, running: &mut Running, stream: Stream) -> io::Result<bool> {
        let (moment, slot) = (running.moment(), &mut running.pipes[stream as usize]);
        let length = slot
            .as_ref()
            .map_or(Ok(0), |mut pipe| pipe.read(&mut self.buffer))?;
        if length == 0 {
            *slot = None;
        }
        let mut bytes = Cow::from(&self.buffer[..length]);
        if let (Some(service), Stream::Out) = (&mut running.service, stream) {
            let readies = service.readies;
            bytes = service.output_of_trial(&bytes).into();
            if readies == 0 && service.readies > 0 {
                running.become_ready();
            }
        }
        if bytes.is_empty() {
            return Ok(length > 0);
        } else if matches!(running.end, Some((Status::Ready, _))) {
            return messages::send(&mut self.unsent, stream as u8, moment, &bytes).map(|()| true);
        }
        let began = Instant::now();
        if let (Some(since), Stream::Out) = (running.stopped, stream) {
            running.overtime = running.overtime.max(began - since);
        }
        messages::send(&self.channel, stream as u8, moment, &bytes)?;
        let took = began.elapsed();
        running.met_suspension |= !running.is_over && took > SUSPENDED;
        // A program waits only once a pipe is full.
        let is_full = |pipe| waiting_in(pipe) >= FULL_PIPE;
        if took > BEHIND && running.end.is_none() && running.pipes.iter().flatten().any(is_full) {
            running.waited += took;
        }
        Ok(true)
    }
}
