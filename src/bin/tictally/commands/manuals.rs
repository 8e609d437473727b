//! The two commands whose output is made from the flag definitions.

use tictally::{Error, Result};

use crate::output::Output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally completions bash > tictally.bash")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut cli: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "tictally", &mut script);
        Output::stdout().finish_with(script)
    }
}

/// Print the manual page, which covers every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally man > tictally.1")]
pub struct Man {}

impl Man {
    pub fn run(self, cli: clap::Command) -> Result<()> {
        Output::stdout().finish_with(page(cli).map_err(|cause| Error::io("the manual page", cause))?)
    }
}

fn page(cli: clap::Command) -> std::io::Result<Vec<u8>> {
    let mut cli = cli
        .disable_help_subcommand(true)
        .mut_subcommands(|command| command.mut_args(|flag| flag.hide_short_help(false)));
    cli.build();
    let mut page = Vec::new();
    let whole = clap_mangen::Man::new(cli.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    whole.render_extra_section(&mut page)?;
    for command in cli.get_subcommands() {
        let mut sections = Vec::new();
        let part = clap_mangen::Man::new(command.clone());
        part.render_synopsis_section(&mut sections)?;
        part.render_description_section(&mut sections)?;
        part.render_options_section(&mut sections)?;
        part.render_extra_section(&mut sections)?;
        // Each command is a section, so its own sections move a level down.
        let subsections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
        page.extend(format!(".SH \"TICTALLY {}\"\n{subsections}", command.get_name().to_uppercase()).bytes());
    }
    Ok(String::from_utf8_lossy(&page).replace(" EXTRA\n", " EXAMPLE\n").into_bytes())
}
