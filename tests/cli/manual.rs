//! The manual and the help, held against the product.

use std::{fs, path::Path};

use crate::{Folder, ROOT, files, promises::FLAGS};

/// A pipeline's status is its last command's, which would hide a death earlier in it.
const NOTE_STATUSES: &str = r#": > .statuses
tilesolve() { command tilesolve "$@"; status=$?; echo $status >> .statuses; return $status; }"#;

/// The contents of a page's code blocks of one kind.
fn blocks(page: &Path, kind: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| Some(block.strip_prefix(kind)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

/// Whether two words are the same but for the digits and units of a time.
fn agree(shown: &str, real: &str) -> bool {
    let is_timed = |cell: &str| cell == "…";
    let cells = |word: &str| word.split(',').map(str::to_owned).collect::<Vec<_>>();
    is_timed(shown)
        || cells(shown).len() == cells(real).len()
            && cells(shown)
                .iter()
                .zip(cells(real))
                .all(|(shown, real)| is_timed(shown) || *shown == real)
}

/// In a `console` block, a line after `$ ` is a command, and the lines below are its standard output.
/// `…` stands for a cell that varies, or at the end of a line for the rest of it. A command ends
/// with status 0, unless its line ends in `# status 1`.
#[test]
fn every_command_prints_what_the_manual_shows() {
    let (mut commands, mut wrong) = (0, String::new());
    for page in files(&Path::new(ROOT).join("docs"))
        .into_iter()
        .chain([Path::new(ROOT).join("README.md")])
    {
        let folder = Folder::new();
        for samples in ["sample_inputs", "sample_inputs/class"] {
            folder.copy(samples, samples);
        }
        let sessions = if page.extension().unwrap() == "md" {
            blocks(&page, "console")
        } else {
            Vec::new()
        };
        for example in format!("\n{}", sessions.concat()).split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let output = folder.shell(&format!("{NOTE_STATUSES}\n{command}"));
            let statuses = folder.read(".statuses");
            let last = output.status.code().unwrap_or(i32::MAX);
            let worst = statuses
                .lines()
                .map(|it| it.parse().unwrap())
                .fold(last, i32::max);
            let expected = i32::from(command.ends_with("# status 1"));
            let real = String::from_utf8(output.stdout).unwrap();
            let lines_agree = |(shown, real): (&str, &str)| {
                let words = shown.split_whitespace();
                let real_words = real.split_whitespace();
                (shown.ends_with('…') || words.clone().count() == real_words.clone().count())
                    && words
                        .zip(real_words)
                        .all(|(shown, real)| agree(shown, real))
            };
            let is_right = shown.lines().count() == real.lines().count()
                && shown.lines().zip(real.lines()).all(lines_agree);
            if !is_right || worst != expected {
                let (page, said) = (page.display(), String::from_utf8_lossy(&output.stderr));
                let fault = if is_right { "status" } else { "output" };
                wrong +=
                    &format!("{page}: wrong {fault} (status {worst}): {command}\n{real}{said}\n");
            }
            commands += 1;
        }
    }
    assert!(commands > 10 && wrong.is_empty(), "{wrong}");
}

#[test]
fn every_layout_in_the_manual_holds_the_same_two_boards() {
    let examples = blocks(&Path::new(ROOT).join("docs/input.md"), "text");
    assert!(examples.len() > 8);
    for example in examples {
        assert_eq!(
            Folder::new().pipe(&example, "solve", 0).column("board"),
            ["1 2 3/4 0 6/7 5 8", "8 6 7/2 5 4/3 0 1"],
            "{example}"
        );
    }
}

#[test]
fn the_manual_names_every_flag() {
    let pages = files(&Path::new(ROOT).join("docs"));
    let manual: String = pages.iter().flat_map(fs::read_to_string).collect();
    let words: Vec<&str> = manual
        .split(|letter: char| letter != '-' && !letter.is_alphanumeric())
        .collect();
    let folder = Folder::new();
    for (command, _) in FLAGS {
        let help = folder.run(&format!("{command} --help"), 0).out;
        let flags = help
            .split_whitespace()
            .filter(|word| word.starts_with("--"));
        for flag in flags.map(|flag| flag.trim_end_matches(|end: char| !end.is_alphabetic())) {
            assert!(words.contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_short_help_fits_a_screen_and_points_to_the_rest() {
    let folder = Folder::new();
    for command in ["solve", "compare", "verify", "generate", "dataset", "show"] {
        let help = folder.run(&format!("{command} -h"), 0).out;
        assert!(
            help.lines().count() <= 36 && help.contains("--help"),
            "{help}"
        );
    }
}
