//! The engine on the process's own streams.

pub fn run() -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
