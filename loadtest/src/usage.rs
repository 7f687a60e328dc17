//! The CPU and memory of the deployment's processes on this machine, which are found by name.

use std::collections::BTreeMap;

use serde::Serialize;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const SERVERS: [(&str, &str); 5] = [
    ("redis-server", "Redis"),
    ("beam.smp", "RabbitMQ"),
    ("mysqld", "MySQL"),
    ("mariadbd", "MariaDB"),
    ("nginx", "nginx"),
];
const ROLES: [&str; 6] = ["gateway", "order", "notification", "standalone", "demo", "loadtest"];

/// Of all processes of one kind together.
#[derive(Serialize)]
pub struct ProcessUsage {
    pub name: &'static str,
    pub cpu_secs: f64,
    pub peak_mib: f64,
    /// One for each point of the timeline.
    pub mib: Vec<f64>,
}

pub struct Usage {
    system: System,
    /// Each with its CPU time at the start, in milliseconds.
    kinds: BTreeMap<&'static str, Vec<(Pid, u64)>>,
    found: Vec<ProcessUsage>,
}

fn kind_of(process: &Process) -> Option<&'static str> {
    if process.name() == "seckill" {
        return ROLES.into_iter().find(|role| process.cmd().iter().any(|word| word == role));
    }
    SERVERS.into_iter().find(|(name, _)| process.name() == *name).map(|(_, kind)| kind)
}

fn figures() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks()
}

impl Usage {
    /// If the deployment is elsewhere, whatever runs here is not it.
    pub fn of_local_processes(is_local: bool) -> anyhow::Result<Self> {
        let (mut system, mut kinds) = (System::new()?, BTreeMap::<_, Vec<_>>::new());
        system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            figures().with_cmd(UpdateKind::Always),
        );
        for (pid, process) in system.processes() {
            if let Some(kind) = kind_of(process).filter(|kind| is_local || *kind == "loadtest") {
                kinds.entry(kind).or_default().push((*pid, process.accumulated_cpu_time()));
            }
        }
        let unused = |name| ProcessUsage { name, cpu_secs: 0.0, peak_mib: 0.0, mib: Vec::new() };
        let mut usage = Self { system, found: kinds.keys().copied().map(unused).collect(), kinds };
        usage.sample();
        Ok(usage)
    }

    pub fn sample(&mut self) {
        let pids: Vec<Pid> = self.kinds.values().flatten().map(|(pid, _)| *pid).collect();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), false, figures());
        for (processes, usage) in self.kinds.values().zip(&mut self.found) {
            let (mut cpu_ms, mut bytes) = (0, 0);
            for (process, before) in processes
                .iter()
                .filter_map(|(pid, before)| Some((self.system.process(*pid)?, before)))
            {
                cpu_ms += process.accumulated_cpu_time().saturating_sub(*before);
                bytes += process.memory();
            }
            let mib = (bytes >> 10) as f64 / 1024.0;
            (usage.cpu_secs, usage.peak_mib) = (cpu_ms as f64 / 1000.0, usage.peak_mib.max(mib));
            usage.mib.push(mib);
        }
    }

    pub fn finish(self) -> Vec<ProcessUsage> {
        self.found
    }
}
