//! A job object: a set of processes that none of them, or of their children, can leave.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle, RawHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};

use super::{checked, owned};

/// Its processes are killed when this is dropped, or when its owner is killed.
pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one process.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; 1024],
}

impl Job {
    pub(super) fn new() -> io::Result<Self> {
        // SAFETY: null asks for the default rights and for no name. The handle is new.
        let job = unsafe { owned(CreateJobObjectW(null(), null()))? };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second, a program that crashes could wait for a click in a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the pointer and the size are those of a local of the type that the class names.
        checked(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self(job))
    }

    /// If the process is in another job, this one must be empty, and becomes a part of that.
    pub(super) fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: the call takes no pointer, and a wrong handle only makes it fail.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// The processes end a moment later.
    pub(super) fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// Zeros, if the call fails.
    ///
    /// # Safety
    ///
    /// `T` is the struct of `class`, and holds only integers.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: zeros are a valid `T`, and the call writes no more than its size.
        unsafe {
            let mut answer: T = std::mem::zeroed();
            let (buffer, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
            QueryInformationJobObject(self.0.as_raw_handle(), class, buffer, size, null_mut());
            answer
        }
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: that is the struct of this class.
        unsafe { self.query(JobObjectBasicAccountingInformation) }
    }

    pub(super) fn has_processes(&self) -> bool {
        self.accounts().ActiveProcesses > 0
    }

    /// Of all its processes, living or ended. It grows by ticks of about 16 ms.
    pub(super) fn cpu_time(&self) -> Duration {
        let accounts = self.accounts();
        Duration::from_nanos((accounts.TotalUserTime + accounts.TotalKernelTime) as u64 * 100)
    }

    /// The most memory that its processes have had committed at one time.
    pub(super) fn peak_bytes(&self) -> u64 {
        // SAFETY: that is the struct of this class.
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            unsafe { self.query(JobObjectExtendedLimitInformation) };
        limits.PeakJobMemoryUsed.max(limits.PeakProcessMemoryUsed) as u64
    }

    /// The memory that its processes have committed now.
    pub(super) fn committed_bytes(&self) -> u64 {
        // SAFETY: that is the struct of this class, with a longer array.
        let list: ProcessIds = unsafe { self.query(JobObjectBasicProcessIdList) };
        let ids = list.ids.iter().take(list.listed as usize);
        ids.filter_map(|&id| committed_by(id as u32).ok()).sum()
    }
}

fn committed_by(id: u32) -> io::Result<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is new, and the pointer and the size are those of a local.
    unsafe {
        let process = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id))?;
        checked(K32GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size,
        ))?;
    }
    Ok(counters.PagefileUsage as u64)
}
