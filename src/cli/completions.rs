//! `tilesolve completions`: what a shell or `man` needs to know of the flags.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;
use clap_mangen::{Man, roff::Roff};

use crate::{
    ops::{Completion, Session},
    output::Stream,
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve completions bash > ~/.local/share/bash-completion/completions/tilesolve
  tilesolve completions --man > ~/.local/share/man/man1/tilesolve.1")]
pub struct Completions {
    /// The shell
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,
    /// Print the man page instead
    #[arg(long, conflicts_with = "shell")]
    man: bool,
}

impl Completions {
    pub fn run(self, mut cli: clap::Command, session: &Session) -> Result<Completion> {
        let mut text = Vec::new();
        match self.shell {
            Some(shell) => clap_complete::generate(shell, &mut cli, "tilesolve", &mut text),
            None => write_man_page(cli, &mut text)?,
        }
        let mut out = Stream::stdout(&session.reporter);
        out.write_all(&text)?;
        out.finish()?;
        Ok(Completion::Answered)
    }
}

/// One page, with a section for each command.
fn write_man_page(cli: clap::Command, out: &mut Vec<u8>) -> io::Result<()> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let man = Man::new(cli.clone());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    write_section("DESCRIPTION", &cli, out)?;
    cli.get_subcommands()
        .flat_map(|command| [command].into_iter().chain(command.get_subcommands()))
        .try_for_each(|command| {
            write_section(
                &command.get_bin_name().unwrap_or_default().to_uppercase(),
                command,
                out,
            )
        })
}

fn write_section(title: &str, command: &clap::Command, out: &mut Vec<u8>) -> io::Result<()> {
    let mut roff = Roff::new();
    let help = command.clone().term_width(72).render_help().to_string();
    roff.control("SH", [title]).control("nf", []);
    help.lines()
        .for_each(|line| _ = roff.text([clap_mangen::roff::roman(line)]));
    roff.control("fi", []).to_writer(out)
}
