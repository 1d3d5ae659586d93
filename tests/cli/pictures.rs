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
    folder.refuses(
        "show --board 123456780 --moves ur",
        "move 2 takes the blank off the right edge",
    );
}

#[test]
fn the_report_escapes_its_input_and_loads_nothing() {
    let page = drawn()
        .read("report.html")
        .replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(page.contains("&lt;img src=x&gt;"));
    assert!(
        ["<img", "<script", "<link", "http", "url(", "NaN", "inf,"]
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
    // Four plots with every label inside, six lines, no image from the input, and a tile that moves one cell.
    assert!(
        page.contains("<title>seen 4 6 0 100</title>"),
        "{page:.400}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
