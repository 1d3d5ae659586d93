//! `show`, and the pictures of `compare`.

use crate::Folder;

/// A folder with `report.html` and `path.svg`. The report has a column whose name is markup.
fn drawn() -> Folder {
    let folder = Folder::new();
    let input = "board,<img src=x>\n123456708,1\n867254301,25\n123405786,2\n";
    folder.pipe(
        input,
        "compare --estimates '<img src=x>' --report report.html --plot plot.svg",
        0,
    );
    folder.run("show --board '1 2 3/4 5 6/0 7 8' -o path.svg", 0);
    folder
}

#[test]
fn show_draws_every_step() {
    let folder = Folder::new();
    let out = folder.run("show --board '1 2/0 3'", 0).out;
    assert_eq!(
        out,
        " start    1 r\n┌─────┐ ┌─────┐\n│ 1 2 │ │ 1 2 │\n│ · 3 │ │ 3 · │\n└─────┘ └─────┘\n1 move, the fewest possible: r\n"
    );
    assert!(
        folder
            .run("show --board 123456780 --moves ul", 0)
            .out
            .contains("not reaching the goal")
    );
}

#[test]
fn show_writes_its_steps_in_the_notation_and_draws_up_to_an_illegal_move() {
    let folder = Folder::new();
    for (options, captions, why) in [
        (
            "--moves rdd",
            "start 1 r 2 d",
            "move 3 takes the blank off the bottom edge",
        ),
        (
            "--notation tile --moves LUU",
            "start 1 L 2 U",
            "move 3 takes the blank off",
        ),
        (
            "--notation numbers --moves '4 5 1'",
            "start 1: 4 2: 5",
            "move 3: tile 1 is not next",
        ),
    ] {
        let run = folder.run(&format!("show --board '1 2 3/0 4 6/7 5 8' {options}"), 2);
        let words: Vec<&str> = run.out.lines().next().unwrap().split_whitespace().collect();
        assert!(
            words.join(" ") == captions && run.err.contains(why),
            "{}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn show_reads_files_as_solve_does() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "board,goal\n123456708,last\n12345670,last\n102345678,first\n",
    );
    let run = folder.run("show in.csv", 2);
    assert!(run.out.contains("possible: r\n") && run.out.ends_with("possible: l\n"));
    assert!(run.err.contains("in.csv, line 3"), "{}", run.err);
    assert!(
        folder
            .run("show in.csv -o first.svg", 0)
            .err
            .contains("only the first")
    );
}

#[test]
fn a_still_picture_has_every_step_and_nothing_that_moves() {
    let folder = Folder::new();
    let picture = folder.run("show --board '1 2/0 3' --still", 0).out;
    let ends = picture
        .split("</text>")
        .filter_map(|it| it.rsplit('>').next());
    let texts: Vec<&str> = ends.collect();
    assert_eq!(texts[..8], ["start", "1", "2", "3", "1 r", "1", "2", "3"]);
    assert!(!picture.contains("<animate") && texts.len() == 9);
    let large = folder.run("generate --size 9x9 --seed 1", 0).out;
    let refusal = folder.pipe(&large, "show -a construct --still", 2).err;
    assert!(refusal.contains("at most 20,000 tiles"));
}

#[test]
fn a_picture_is_never_written_under_another_formats_name() {
    let folder = Folder::new();
    for output in ["--plot x.pdf", "--plot x.PNG", "--report x.pdf", "-o x.png"] {
        folder.refuses(&format!("compare --board 123456708 {output}"), "x.");
    }
    assert!(crate::files(&folder.path("")).is_empty());
}

#[test]
fn a_heuristics_accuracy_is_drawn_once() {
    let folder = Folder::new();
    let methods = "-a astar,idastar,greedy --heuristics manhattan";
    folder.run(
        &format!("compare --board 867254301 {methods} --plot p.svg --plot-kind accuracy"),
        0,
    );
    assert_eq!(folder.read("p.svg").matches("manhattan").count(), 1);
}

#[cfg(unix)]
#[test]
#[ignore = "needs rsvg-convert and pdftoppm on the PATH"]
fn a_second_renderer_draws_every_picture_in_its_colours() {
    let folder = drawn();
    let mut pictures = vec!["path", "still"];
    folder.run("show --board 867254301 --still -o still.svg", 0);
    folder.run("generate -n 30 --seed 1 -o boards.txt", 0);
    for kind in ["nodes", "spread", "accuracy", "time", "tradeoff"] {
        folder.run(
            &format!("compare boards.txt --plot {kind}.svg --plot-kind {kind}"),
            0,
        );
        pictures.push(kind);
    }
    for name in pictures {
        let output = folder.shell(&format!(
            "rsvg-convert -f pdf {name}.svg | pdftoppm -r 96 -"
        ));
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{name}"
        );
        // Three lines of header, and then three bytes to a pixel.
        let pixels = output
            .stdout
            .splitn(4, |&byte| byte == b'\n')
            .last()
            .unwrap();
        let share = |is_it: fn(&[u8]) -> bool| {
            pixels.chunks(3).filter(|it| is_it(it)).count() as f64 / (pixels.len() / 3) as f64
        };
        let black = share(|pixel| pixel.iter().all(|&part| part < 16));
        let blue = share(|pixel| pixel[2].saturating_sub(pixel[0]) > 40);
        assert!(
            black < 0.001 && blue > 0.0001,
            "{name}: {black} black, {blue} blue"
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs pdflatex and pdftotext on the PATH"]
fn tex_sets_the_tables_with_their_text_as_it_is() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "board,\\bye & 5% #{$},set\n123456708,0,[a]\n867254301,25,*b\n",
    );
    for (options, status, texts) in [
        (
            "--estimates 2 --max-nodes 99",
            1,
            &["\\bye & 5% #{$}", "--max-nodes 99", "time"][..],
        ),
        (
            "--by set --wide --heuristics pdb --weight 1,2",
            0,
            &["[a]", "*b", "weight 2"],
        ),
    ] {
        folder.run(&format!("compare in.csv {options} -o table.tex"), status);
        let page =
            r"\documentclass{article}\pdfpagewidth=50cm\begin{document}\input{table}\end{document}";
        let tex =
            "pdflatex -halt-on-error -interaction nonstopmode paper && pdftotext -layout paper.pdf";
        let output = folder.write("paper.tex", page).shell(tex);
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
        let paper = folder.read("paper.txt");
        assert!(texts.iter().all(|text| paper.contains(text)), "{paper}");
    }
}

#[test]
fn the_report_escapes_its_input_and_loads_nothing() {
    let page = drawn()
        .read("report.html")
        .replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    assert_eq!(page.matches("<svg").count(), 6);
    assert!(page.contains("&lt;img src=x&gt;"));
    assert!(
        [
            "<img", "<script", "<link", "http", "url(", "hsl(", "NaN", "inf,"
        ]
        .iter()
        .all(|bad| !page.contains(bad))
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium on the PATH"]
fn a_browser_lays_out_the_report_and_plays_the_animation() {
    const PROBE: &str = r#"<script>onload = () => setTimeout(() => {
        const pictures = [...document.querySelectorAll("svg")], animation = pictures.pop();
        const isInside = (part, whole) => part.left >= whole.left && part.right <= whole.right && part.bottom <= whole.bottom;
        const fits = picture => [...picture.querySelectorAll("text")].every(text => isInside(text.getBoundingClientRect(), picture.getBoundingClientRect()));
        const seven = [...animation.querySelectorAll("text")].find(text => text.textContent == "7");
        const scale = animation.getBoundingClientRect().width / animation.viewBox.baseVal.width;
        animation.pauseAnimations();
        const at = time => (animation.setCurrentTime(time), seven.getBoundingClientRect().left);
        const facts = [pictures.filter(fits).length, document.querySelector("tbody").rows.length, document.images.length, Math.round((at(0) - at(3)) / scale)];
        document.title = "seen " + facts.join(" ");
    }, 100)</script>"#;
    let folder = drawn();
    folder.write(
        "probe.html",
        folder.read("report.html") + &folder.read("path.svg") + PROBE,
    );
    let output = folder.shell(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=profile --window-size=1280,900 \
         $([ \"$(id -u)\" = 0 ] && echo --no-sandbox) --virtual-time-budget=5000 --dump-dom \"file://$PWD/probe.html\"",
    );
    let page = String::from_utf8_lossy(&output.stdout);
    // Six plots with every label inside, six lines, no image from the input, and a tile that moves one cell.
    assert!(
        page.contains("<title>seen 6 6 0 100</title>"),
        "{page:.400}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
