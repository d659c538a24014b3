//! Keeps hold of an engine and all that it starts, on Windows.
//!
//! The engine goes into a job whose processes end when its handle closes, as it does even if the runner is killed.

#![allow(unsafe_code)]

use std::io::{self, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, Command};
use std::sync::mpsc::{self, SyncSender};
use std::{ptr, thread};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Limits, JobObjectExtendedLimitInformation as LIMITS_CLASS,
    QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// An engine that is this many messages behind is not reading, and is sent no more.
const LONGEST_BACKLOG: usize = 1024;
const LIMITS_BYTES: u32 = size_of::<Limits>() as u32;

pub struct ProcessTree {
    job: OwnedHandle,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = create_job()?;
        // A group of its own keeps Ctrl-C from the engine, which would otherwise seem to crash.
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let assigned =
            succeeded(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) });
        match assigned {
            Err(error) if matches!(child.try_wait(), Ok(None)) => child.kill().and(Err(error)),
            _ => Ok((child, Self { job })),
        }
    }

    /// The most bytes that the engine and its descendants have had committed at once.
    pub fn memory(&self) -> Option<u64> {
        let (job, mut limits) = (self.job.as_raw_handle(), Limits::default());
        // SAFETY: the handle is open, and `limits` has the type and the size that the class calls for.
        let status = unsafe {
            QueryInformationJobObject(
                job,
                LIMITS_CLASS,
                (&raw mut limits).cast(),
                LIMITS_BYTES,
                ptr::null_mut(),
            )
        };
        succeeded(status).ok().map(|()| limits.PeakJobMemoryUsed as u64)
    }
}

/// An engine's standard input. A thread writes to it, since a write to a full pipe would wait.
pub struct Input(SyncSender<String>);

impl Input {
    pub fn new(mut pipe: ChildStdin) -> io::Result<Self> {
        let (sender, texts) = mpsc::sync_channel::<String>(LONGEST_BACKLOG);
        thread::Builder::new()
            .spawn(move || texts.iter().try_for_each(|text| pipe.write_all(text.as_bytes())))?;
        Ok(Self(sender))
    }

    pub fn send(&mut self, text: &str) {
        let _ = self.0.try_send(text.to_owned());
    }

    /// The thread does this by itself.
    pub fn catch_up(&mut self) {}
}

fn create_job() -> io::Result<OwnedHandle> {
    // SAFETY: both pointers may be null, for a job with default rights and no name.
    let handle = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and has no other owner.
    let job = unsafe { OwnedHandle::from_raw_handle(handle) };
    let mut limits = Limits::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the handle is open, and `limits` has the type and the size that the class calls for.
    succeeded(unsafe {
        SetInformationJobObject(handle, LIMITS_CLASS, (&raw const limits).cast(), LIMITS_BYTES)
    })?;
    Ok(job)
}

fn succeeded(status: i32) -> io::Result<()> {
    if status == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
