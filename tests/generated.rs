//! Files that are made from the source must not drift from it. `UPDATE=1 cargo test --test generated` writes them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use solrctl::cli::{Cli, EXIT_CODES};

const ENVIRONMENT: &str = "\
KUBECONFIG             the kubeconfig files, as for kubectl
SOLRCTL_SOLR_USER      as --solr-user
SOLRCTL_SOLR_PASSWORD  that user's password
NO_COLOR               turns colour off";

/// `dir` must hold exactly these files, or with `only_these` false at least these.
fn check(dir: &str, files: BTreeMap<String, Vec<u8>>, only_these: bool) {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join(dir);
    if std::env::var_os("UPDATE").is_some() {
        if only_these {
            fs::remove_dir_all(&dir).unwrap();
            fs::create_dir(&dir).unwrap();
        }
        files.iter().for_each(|(name, content)| fs::write(dir.join(name), content).unwrap());
    }
    for (name, content) in &files {
        assert!(
            fs::read(dir.join(name)).is_ok_and(|stored| stored == *content),
            "{name} is out of date: UPDATE=1 cargo test --test generated"
        );
    }
    assert!(
        !only_these || fs::read_dir(&dir).unwrap().count() == files.len(),
        "{} has files that nothing generates",
        dir.display()
    );
}

fn commands(command: &Command) -> Vec<Command> {
    let below = command.get_subcommands().filter(|it| it.get_name() != "help").flat_map(commands);
    [command.clone()].into_iter().chain(below).collect()
}

fn root() -> Command {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    root
}

#[test]
fn every_argument_is_described() {
    for command in commands(&root()) {
        let bare: Vec<_> = command.get_arguments().filter(|it| it.get_help().is_none()).map(|it| it.get_id()).collect();
        assert!(bare.is_empty(), "{}: {bare:?}", command.get_name());
    }
}

#[test]
fn completions() {
    let script = |(name, shell): (&str, Shell)| (name.to_owned(), solrctl::cli::complete::script(shell).into_bytes());
    let shells = [
        ("solrctl.bash", Shell::Bash),
        ("_solrctl", Shell::Zsh),
        ("solrctl.fish", Shell::Fish),
        ("solrctl.ps1", Shell::PowerShell),
    ];
    check("completions", shells.map(script).into(), true);
}

#[test]
fn man_pages() {
    let page = |command: Command| {
        let examples = command.get_after_help().map(ToString::to_string).filter(|text| text.starts_with("Example"));
        let (man, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
        man.render_title(&mut page).unwrap();
        man.render_name_section(&mut page).unwrap();
        man.render_synopsis_section(&mut page).unwrap();
        man.render_description_section(&mut page).unwrap();
        if command.has_subcommands() {
            man.render_subcommands_section(&mut page).unwrap();
        }
        man.render_options_section(&mut page).unwrap();
        let body = |text: &str| text.lines().skip(1).map(str::trim_start).collect::<Vec<_>>().join("\n");
        let sections = [
            ("EXAMPLES", examples.as_deref().map(body)),
            ("EXIT CODES", Some(body(EXIT_CODES))),
            ("ENVIRONMENT", Some(ENVIRONMENT.to_owned())),
        ];
        for (title, text) in sections.into_iter().filter_map(|(title, text)| Some((title, text?))) {
            page.extend(format!(".SH \"{title}\"\n.nf\n{}\n.fi\n", text.replace('-', "\\-")).bytes());
        }
        (man.get_filename(), page)
    };
    check("man", commands(&root()).into_iter().map(page).collect(), true);
}

#[test]
fn json_schema() {
    let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    let schema = generator.into_root_schema_for::<solrctl::ui::Document>();
    check("docs", [("schema.json".to_owned(), solrctl::ui::json(&schema).into_bytes())].into(), false);
}

#[test]
fn every_command_says_when_to_use_it_and_has_examples_that_parse() {
    for command in commands(&root()).iter().filter(|command| !command.has_subcommands()) {
        assert!(command.get_long_about().unwrap().to_string().contains("Use it"), "{}", command.get_name());
        let examples = command.get_after_help().unwrap().to_string();
        assert!(examples.lines().count() > 1);
        for example in examples.lines().skip(1) {
            let words = example.split_whitespace().take_while(|word| *word != ">").map(Into::into).collect::<Vec<_>>();
            assert!(Cli::from_words(&words).is_ok(), "{example}");
        }
    }
}
