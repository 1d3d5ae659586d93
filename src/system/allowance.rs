//! How much memory the machine, and whoever started this process, will let it have.

use std::{env, fs, path::Path};

use super::libc_calls::address_space;

/// The limit to keep to: the one that was `given`, or else three quarters of what there is.
///
/// Past `ulimit -v` an allocation aborts the process, so that bounds a given limit too. Only half
/// of it is used, because it also counts stacks, code and the untouched end of every list.
pub(crate) fn memory_limit(given: Option<u64>) -> u64 {
    let limit = given.unwrap_or_else(|| physical_memory() / 4 * 3);
    address_space().map_or(limit, |addresses| limit.min(addresses / 2))
}

/// The least of the machine's memory, the cgroup's and the Slurm job's.
fn physical_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroup = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    let slurm = slurm_limit(|name| env::var(name).ok());
    let limits = [cgroup, slurm].into_iter().flatten();
    limits.fold(machine.unwrap_or(4 << 30), u64::min)
}

/// The tightest limit on the groups listed in `groups` or on their parents, in cgroup v1 or v2.
/// Slurm and systemd set theirs below the root, which is the only place where `sysinfo` looks.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let files = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (base, names): (_, &[&str]) = match controllers {
            // Past `memory.high` the process is not killed, but slowed to a crawl.
            "" => (root.to_owned(), &["memory.max", "memory.high"]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"])
            }
            _ => return None,
        };
        let folders = Path::new(group).ancestors().map(move |up| base.join(up));
        Some(folders.flat_map(move |folder| names.iter().map(move |name| folder.join(name))))
    });
    let read = |file| fs::read_to_string(file).ok()?.trim().parse::<u64>().ok();
    files.flatten().filter_map(read).min()
}

/// By default Slurm sets no cgroup limit, and only says what the job asked for, in MiB.
fn slurm_limit(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    // 0 means the whole node.
    let number = |name| variable(name)?.parse().ok().filter(|&it: &u64| it > 0);
    let cpus = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
    let by_cpu = || Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cpus.unwrap_or(1)));
    let mebibytes = number("SLURM_MEM_PER_NODE").or_else(by_cpu)?;
    Some(mebibytes.saturating_mul(1 << 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_on_the_way_up_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "4096\n"),
            ("job/step/memory.max", "max\n"),
            ("job/slowed/memory.high", "3072\n"),
            ("memory/old/memory.limit_in_bytes", "2048\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        let limit = |groups| cgroup_limit(groups, root.path());
        assert_eq!(limit("0::/job/step\n"), Some(4096));
        assert_eq!(limit("0::/job/slowed\n"), Some(3072));
        assert_eq!(limit("5:cpu:/job\n4:memory:/old\n"), Some(2048));
        assert_eq!(limit("0::/\n"), None);
    }

    #[test]
    fn slurm_gives_memory_by_the_node_or_by_the_cpu() {
        let limit = |job: &str| {
            let variable = |name: &str| {
                let mut settings = job.split(' ').filter_map(|one| one.split_once('='));
                let setting = settings.find(|(own, _)| name == format!("SLURM_{own}"));
                setting.map(|(_, value)| value.to_owned())
            };
            slurm_limit(variable).map(|bytes| bytes >> 20)
        };
        assert_eq!(limit("MEM_PER_NODE=900 CPUS_ON_NODE=4"), Some(900));
        assert_eq!(limit("MEM_PER_NODE=0"), None);
        assert_eq!(limit("MEM_PER_CPU=100"), Some(100));
        assert_eq!(limit("MEM_PER_CPU=100 CPUS_ON_NODE=8"), Some(800));
        let two_of_eight = "MEM_PER_CPU=100 CPUS_ON_NODE=8 CPUS_PER_TASK=2";
        assert_eq!(limit(two_of_eight), Some(200));
    }
}
