//! Parses the command line, with the settings that come from files.
//!
//! Those never enter the environment, which other processes and crash reports can read. A first
//! pass finds the command. Then the files that it needs are read, and a second pass gets their
//! values as flags, in a copy of the command line that is only in memory.

use std::{env, ffi::OsString, path::PathBuf};

use clap::{Arg, ArgMatches, Command, parser::ValueSource};

use super::{env_file, restart, variables::Variables};

/// The id of `--env-file`.
const ENV_FILE: &str = "env_file";

/// Exits after printing help or a mistake in the command line, as clap does.
pub fn parse(cli: &Command) -> anyhow::Result<ArgMatches> {
    let words: Vec<OsString> = env::args_os().collect();
    let Ok(typed) = without_variables(cli.clone(), &|_| true).try_get_matches_from(&words) else {
        // Help names the variables. No file has been read, so it shows nothing from one.
        return Ok(cli.clone().get_matches_from(words));
    };
    let mut variables = Variables::new(env::vars_os());
    for name in variables.in_lower_case() {
        eprintln!("warning: the variable {name} is not read: write {}", name.to_uppercase());
    }
    if let Some(path) = env_file_path(&typed, &variables)? {
        let file = restart::read_env_file(&path)?;
        variables.add_env_file(&file.settings);
        if !variables.for_libraries().is_empty() && !restart::is_second_start() {
            restart::start_again(&file, variables.for_libraries())?;
        }
        for name in variables.unknown(&variable_names(cli)) {
            eprintln!("warning: {} sets {name}, which no command reads", path.display());
        }
    }
    Ok(parse_with_files(cli, words, &typed, &variables)?.unwrap_or_else(|error| error.exit()))
}

fn env_file_path(typed: &ArgMatches, variables: &Variables) -> anyhow::Result<Option<PathBuf>> {
    if let Some(path) = typed.get_one::<PathBuf>(ENV_FILE) {
        return Ok(Some(path.clone()));
    }
    let named = variables.in_a_file(env_file::VARIABLE)?.map(Into::into);
    Ok(named.or_else(|| variables.get(env_file::VARIABLE)).map(Into::into))
}

/// The outer error is about a file, and the inner one about a value.
fn parse_with_files(
    cli: &Command,
    mut words: Vec<OsString>,
    typed: &ArgMatches,
    variables: &Variables,
) -> anyhow::Result<clap::error::Result<ArgMatches>> {
    let (mut flags, mut settled) = (Vec::new(), vec![env_file::VARIABLE]);
    for argument in without_a_flag(cli, typed) {
        let (Some(name), Some(long)) = (variable(argument), argument.get_long()) else { continue };
        if !settled.contains(&name)
            && let Some(value) = variables.in_a_file(name)?
        {
            flags.push(format!("--{long}={value}").into());
            settled.push(name);
        }
    }
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, flags);
    // Such a variable may be set and empty, and clap would refuse that.
    let cli = without_variables(cli.clone(), &|name| settled.contains(&name));
    Ok(cli.try_get_matches_from(words))
}

/// The arguments of the chosen command and its parents, less those that were typed.
fn without_a_flag<'a>(command: &'a Command, typed: &ArgMatches) -> Vec<&'a Arg> {
    let own = command.get_arguments().filter(|argument| {
        typed.value_source(argument.get_id().as_str()) != Some(ValueSource::CommandLine)
    });
    let chosen = typed
        .subcommand()
        .and_then(|(name, typed)| Some(without_a_flag(command.find_subcommand(name)?, typed)));
    own.chain(chosen.unwrap_or_default()).collect()
}

fn variable(argument: &Arg) -> Option<&str> {
    argument.get_env()?.to_str()
}

fn without_variables(command: Command, is_left_out: &dyn Fn(&str) -> bool) -> Command {
    command
        .mut_args(|argument| {
            if variable(&argument).is_some_and(is_left_out) { argument.env(None) } else { argument }
        })
        .mut_subcommands(|command| without_variables(command, is_left_out))
}

/// Every environment variable that some command reads.
pub fn variable_names(command: &Command) -> Vec<String> {
    let own = command.get_arguments().filter_map(variable).map(str::to_owned);
    own.chain(command.get_subcommands().flat_map(variable_names)).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::variables::tests::variables, *};

    const MISSING: &str = "/dev/null/missing";

    fn cli() -> Command {
        let setting = |name: &'static str, variable| Arg::new(name).long(name).env(variable);
        let list = Command::new("list").arg(Arg::new("search"));
        let sale = Command::new("sale").arg(setting("token", "SECKILL_T").global(true));
        let size = setting("size", "SECKILL_S").value_parser(clap::value_parser!(u8));
        let serve = Command::new("serve").arg(size.default_value("1"));
        Command::new("seckill").subcommands([sale.subcommand(list), serve])
    }

    /// What the chosen command gets.
    fn parsed(line: &str, env_file: &[(&str, &str)]) -> Result<ArgMatches, String> {
        let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
        let typed = cli().get_matches_from(&words);
        let parsed = parse_with_files(&cli(), words, &typed, &variables(&[], env_file));
        let parsed = parsed.map_err(|error| error.to_string())?;
        Ok(parsed.map_err(|error| error.to_string())?.remove_subcommand().unwrap().1)
    }

    fn token(line: &str, env_file: &[(&str, &str)]) -> String {
        parsed(line, env_file).unwrap().remove_one("token").unwrap()
    }

    #[test]
    fn a_files_value_arrives_as_it_is() {
        for value in ["--help", "a=b c,d", "--", "two\nlines"] {
            for line in ["seckill sale list", "seckill sale list -- --search"] {
                assert_eq!(token(line, &[("SECKILL_T", value)]), value);
            }
        }
    }

    #[test]
    fn a_file_wins_over_a_default_and_is_checked_like_a_flag() {
        let size = |value| parsed("seckill serve", &[("SECKILL_S", value)]);
        assert_eq!(size("7").unwrap().get_one("size"), Some(&7_u8));
        assert!(size("many").unwrap_err().contains("invalid value 'many' for '--size"));
    }

    #[test]
    fn a_flag_wins_on_either_side_of_the_verb_and_its_file_is_not_read() {
        for line in ["seckill sale --token typed list", "seckill sale list --token typed"] {
            assert_eq!(token(line, &[("SECKILL_T", "listed")]), "typed");
            assert_eq!(token(line, &[("SECKILL_T_FILE", MISSING)]), "typed");
        }
    }

    #[test]
    fn a_missing_file_stops_only_a_command_that_reads_its_setting() {
        let missing = [("SECKILL_T_FILE", MISSING)];
        assert!(parsed("seckill serve", &missing).is_ok());
        assert_eq!(parsed("seckill sale list", &missing).unwrap_err(), "SECKILL_T_FILE");
    }
}
