//! Commands, flags and settings, from the help of each command.

use std::{path::Path, process::Command};

use super::{Facts, assert_edits_break};

pub fn facts(program: &Path) -> Facts {
    let (mut facts, mut waiting) = (Facts::new(), vec!["seckill".to_owned()]);
    while let Some(command) = waiting.pop() {
        let words = command.split(' ').skip(1);
        let output = Command::new(program).args(words).arg("-h").env_clear().output().unwrap();
        assert!(output.status.success(), "{command} -h: {output:?}");
        let help = String::from_utf8(output.stdout).unwrap();
        waiting.extend(subcommands(&help).map(|(name, _)| format!("{command} {name}")));
        facts.extend(read_help(&command, &help));
    }
    facts
}

/// Each entry under each heading, with the lines that were wrapped joined again.
fn entries(help: &str) -> Vec<(&str, String)> {
    let (mut entries, mut heading) = (Vec::<(&str, String)>::new(), "");
    for line in help.lines() {
        let indent = line.len() - line.trim_start().len();
        match entries.last_mut() {
            _ if indent == 0 => heading = line,
            Some((_, entry)) if indent > 6 => *entry += &format!(" {}", line.trim()),
            _ => entries.push((heading, line.trim().to_owned() + " ")),
        }
    }
    entries
}

fn subcommands(help: &str) -> impl Iterator<Item = (String, String)> {
    let listed = entries(help).into_iter().filter(|(heading, _)| *heading == "Commands:");
    let named = listed.map(|(_, entry)| (entry.split(' ').next().unwrap().to_owned(), entry));
    named.filter(|(name, _)| name != "help")
}

/// The values in a note such as `[possible values: a, b]`. A note in prose may be reworded.
fn noted(entry: &str, label: &str) -> Vec<String> {
    let entry = entry.split_whitespace().collect::<Vec<_>>().join(" ");
    let note = entry.split_once(&format!("[{label}: ")).and_then(|(_, rest)| rest.split_once(']'));
    let values: Vec<&str> = note.into_iter().flat_map(|(values, _)| values.split(", ")).collect();
    let is_prose = values.iter().any(|value| value.contains(' '));
    values.into_iter().filter(|_| !is_prose).map(str::to_owned).collect()
}

fn read_help(command: &str, help: &str) -> Facts {
    let (mut statements, mut position) = (Vec::new(), 0);
    for (name, entry) in subcommands(help) {
        let names = [vec![name], noted(&entry, "alias"), noted(&entry, "aliases")].concat();
        statements.extend(names.iter().map(|name| format!("has the command {name}")));
    }
    for (heading, entry) in entries(help) {
        let head: Vec<&str> = entry.split("  ").next().unwrap().split([' ', ',']).collect();
        let name = if heading == "Arguments:" {
            position += 1;
            let name = format!("argument {position}");
            statements.push(format!("takes {name}"));
            statements.extend(head[0].starts_with('<').then(|| format!("requires {name}")));
            statements.extend(head[0].ends_with("...").then(|| format!("takes {name} many times")));
            name
        } else if entry.starts_with('-') {
            let value = if head.iter().any(|word| word.contains('<')) { " VALUE" } else { "" };
            let flags: Vec<_> = head.iter().filter(|word| word.starts_with('-')).collect();
            statements.extend(flags.iter().map(|flag| format!("takes {flag}{value}")));
            flags[flags.len() - 1].to_string()
        } else {
            continue;
        };
        for (label, verb) in
            [("env", "reads"), ("default", "defaults to"), ("possible values", "may be")]
        {
            let values = noted(&entry, label).into_iter();
            statements.extend(
                values.map(|value| format!("{name} {verb} {}", value.trim_end_matches('='))),
            );
        }
    }
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
    let required =
        usage.split(' ').filter(|word| word.starts_with("--") || word.starts_with("<--"));
    statements.extend(required.map(|flag| format!("requires {flag}")));
    statements.iter().map(|statement| format!("command {command}: {statement}")).collect()
}

#[test]
fn what_breaks_a_script_is_found_and_additions_are_not() {
    let help = "Usage: x [OPTIONS] [SALE]

Commands:
  list  Find orders [alias: search]

Arguments:
  [SALE]  The sale

Options:
  -u, --url <URL>  A gateway [env:
                   SECKILL_URL=] [default: here] [possible values: here, there]
      --json       For programs
";
    assert_edits_break(
        |help| read_help("x", help),
        help,
        &[
            ("  list ", "  find ", &["gone: command x: has the command list"]),
            ("search", "seek", &["gone: command x: has the command search"]),
            ("--json  ", "--json <HOW>  ", &["gone: command x: takes --json"]),
            ("-u,", "   ", &["gone: command x: takes -u VALUE"]),
            ("_URL", "_HOST", &["gone: command x: --url reads SECKILL_URL"]),
            ("default: here", "default: there", &["gone: command x: --url defaults to here"]),
            (", there", "", &["gone: command x: --url may be there"]),
            ("[SALE]", "<SALE>", &["new: command x: requires argument 1"]),
            ("[OPTIONS]", "--url <URL>", &["new: command x: requires --url"]),
            ("For programs", "As JSON\n      --csv  As CSV", &[]),
        ],
    );
}
