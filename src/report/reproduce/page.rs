//! The reproduction as one page that needs no other file, and as text.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Check, Exhibit, Reproduction, tally};
use crate::report::atomic::AtomicPath;
use crate::report::columns::{align, row};
use crate::report::text::printable;
use crate::report::{Format, Report, csv, json, table};
use crate::{Error, Monitor, Record, Result};

const TITLE: &str = "Two papers on growing networks, reproduced by netgrow";

/// The folder that the page is saved in.
#[derive(Clone, Debug)]
pub struct PageFolder {
    page: AtomicPath,
    path: PathBuf,
}

impl PageFolder {
    /// Makes the folder if need be. A page in it is replaced only if it is an earlier one of these.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self> {
        let (folder, path) = (folder.as_ref(), Self::page_in(folder.as_ref()));
        std::fs::create_dir_all(folder).map_err(Error::unwritable(folder))?;
        if std::fs::read(&path)
            .is_ok_and(|page| memchr::memmem::find(&page, TITLE.as_bytes()).is_none())
        {
            return Err(Error::Parameter(format!(
                "{path:?} is another page; give ‹output› another folder"
            )));
        }
        Ok(Self { page: AtomicPath::new(&path)?, path })
    }

    pub(crate) fn page_in(folder: &Path) -> PathBuf {
        folder.join("index.html")
    }

    /// Writes `index.html`, and says where.
    pub fn save(&self, record: &Record<Reproduction>, monitor: &dyn Monitor) -> Result<()> {
        self.page.write(monitor, |out| out.write_all(page(record).into_string().as_bytes()))?;
        monitor.note(&format!("the page is {}", self.path.display()));
        Ok(())
    }
}

fn score(exhibit: &Exhibit) -> String {
    let (agreeing, compared) = tally(&exhibit.checks);
    match (compared, exhibit.checks.len() - compared) {
        (0, 0) => "needs data".into(),
        (0, others) => format!("{others} not comparable"),
        (_, 0) => format!("{agreeing} of {compared} agree"),
        (_, others) => format!("{agreeing} of {compared} agree, {others} not comparable"),
    }
}

/// Its class on the page, and its words.
fn verdict(check: &Check) -> (&'static str, &'static str) {
    match check.agrees {
        Some(true) => ("agrees", "✓ agrees"),
        Some(false) => ("differs", "✗ differs"),
        None => ("not-comparable", "not comparable"),
    }
}

fn page(Record { run, result, .. }: &Record<Reproduction>) -> Markup {
    let (agreeing, all) = result.tally();
    let papers = || result.exhibits.chunk_by(|a, b| a.paper == b.paper);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (TITLE) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (TITLE) }
                p { "Of " (all) " published values and claims, " (agreeing) " agree with ours. The rule beside each is our own. "
                    "Another " (result.checks().count() - all) " are not comparable, since the paper leaves out what a comparison needs. "
                    "Our copy of MSP-N lacks its equations and figures, so we follow its text, and derive the formulas from its algorithm." }
                p { "Made by netgrow " (run.version) " with " code { (printable(&run.command_line())) } }
                @for exhibits in papers() {
                    p { strong { (exhibits[0].paper) } }
                    ul { @for exhibit in exhibits {
                        li { a href={ "#" (exhibit.anchor()) } { (exhibit.name) ": " (exhibit.title) } " (" (score(exhibit)) ")" }
                    } }
                }
                @for exhibits in papers() {
                    h2 { (exhibits[0].paper) }
                    @for exhibit in exhibits { (section(exhibit)) }
                }
                h2 { "Data" }
                @if !result.missing.is_empty() {
                    p { "To add a network, download its file into a folder, and pass that folder as " code { "--data" } "." }
                    (grid(["Network", "File", "From"], result.missing.iter().map(|one| html! { td { (one.network) } td { code { (one.file) } } td { (one.source) } })))
                }
                p { "The web provider's network is not public. The Twitter followers, and the rows that Table 2 takes from earlier papers, are not read." }
            }
        }
    }
}

fn section(exhibit: &Exhibit) -> Markup {
    let cells = |check: &Check| {
        let (class, words) = verdict(check);
        html! {
            td { (check.quantity) } td { (check.published) } td { (check.ours) }
            td { (check.not_comparable.as_ref().unwrap_or(&check.rule)) } td class=(class) { (words) }
        }
    };
    html! {
        section id=(exhibit.anchor()) {
            h3 { (exhibit.name) ": " (exhibit.title) }
            p { (printable(&exhibit.method)) }
            @if let Some(svg) = &exhibit.svg { (PreEscaped(svg)) }
            @if !exhibit.checks.is_empty() {
                (grid(["Quantity", "Published", "Ours", "Agrees if, or why not comparable", "Verdict"], exhibit.checks.iter().map(cells)))
            }
        }
    }
}

fn grid<const N: usize>(names: [&str; N], rows: impl Iterator<Item = Markup>) -> Markup {
    html! { div.scroll { table {
        thead { tr { @for name in names { th scope="col" { (name) } } } }
        tbody { @for cells in rows { tr { (cells) } } }
    } } }
}

impl Report for Record<Reproduction> {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Reproduction { exhibits, missing } = &self.result;
        match format {
            Format::Json => {
                let mut result = self.result.clone();
                result.exhibits.iter_mut().for_each(|exhibit| exhibit.svg = None);
                json(&self.documented(result), out)
            }
            Format::Csv => {
                #[derive(serde::Serialize)]
                struct Source<'a> {
                    paper: &'a str,
                    name: &'a str,
                }
                let rows = exhibits.iter().flat_map(|Exhibit { paper, name, checks, .. }| {
                    checks.iter().map(move |check| (Source { paper, name }, check))
                });
                csv::records(rows, out)
            }
            Format::Table => {
                let paper = |exhibits: &[Exhibit]| {
                    let rows = exhibits
                        .iter()
                        .map(|exhibit| row![exhibit.name, score(exhibit), exhibit.title]);
                    Some(format!("{}\n{}", exhibits[0].paper, align(rows, 3)))
                };
                let downloads =
                    align(missing.iter().map(|one| row![one.network, one.file, one.source]), 3);
                let advice = (!missing.is_empty()).then(|| format!("To add these networks, download them into a folder and pass it as --data:\n{downloads}"));
                let provenance = Some(table::provenance(&self.run, &self.timing));
                let papers = exhibits.chunk_by(|a, b| a.paper == b.paper).map(paper);
                table::write_sections(papers.chain([advice, provenance]), out)
            }
        }
    }
}
