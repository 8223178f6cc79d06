//! The results as JUnit XML.

use super::{Checked, line};
use crate::cli::output::printable;

/// A suite for each file, and a case for each finding. A file with none has one case, so that it is counted.
pub(super) fn xml(checked: &[&Checked]) -> String {
    let tests = |checked: &Checked| checked.findings.len().max(1);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"sinew check\" tests=\"{}\" failures=\"{}\">\n",
        checked.iter().map(|checked| tests(checked)).sum::<usize>(),
        checked.iter().map(|checked| checked.failures()).sum::<usize>(),
    );
    for checked in checked {
        let (file, failures) = (escaped(&checked.file), checked.failures());
        xml += &format!("  <testsuite name=\"{file}\" tests=\"{}\" failures=\"{failures}\">\n", tests(checked));
        if checked.findings.is_empty() {
            xml += &format!("    <testcase classname=\"{file}\" name=\"weights\"/>\n");
        }
        for (finding, _) in &checked.findings {
            let (kind, message, told) = (finding.kind.name(), escaped(&finding.message), escaped(&line(finding)));
            let body = match (&finding.waiver, finding.is_open(checked.failing)) {
                (Some(_), _) => format!("<skipped message=\"{told}\"/>"),
                (None, true) => format!("<failure type=\"{kind}\" message=\"{message}\">{told}</failure>"),
                (None, false) => format!("<system-out>{told}</system-out>"),
            };
            xml += &format!("    <testcase classname=\"{file}\" name=\"{}\">{body}</testcase>\n", finding.id);
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// XML has no way to write most control characters, nor the last two of the basic plane.
fn escaped(text: &str) -> String {
    let marks = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    let plain = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    marks.into_iter().fold(plain, |text, (mark, entity)| text.replace(mark, entity))
}
