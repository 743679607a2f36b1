//! How each front end spells the parameters that messages name.

use std::fmt::Write;

/// The library's errors and notes name a parameter as `‹nodes›`, or with a value as `‹method rate›`.
/// A front end turns those into what its users type.
///
/// ```
/// use netgrow::Spelling;
///
/// let message = "lower ‹birth-degree›, or use ‹method rate›";
/// assert_eq!(Spelling::CommandLine.apply(message), "lower --birth-degree, or use --method rate");
/// assert_eq!(Spelling::Python.apply(message), "lower birth_degree, or use method='rate'");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As options. Messages that are saved in results and studies have this spelling too.
    CommandLine,
    /// As keyword arguments.
    Python,
}

impl Spelling {
    /// The message with each parameter in this spelling.
    pub fn apply(self, message: impl ToString) -> String {
        let (message, mut spelled) = (message.to_string(), String::new());
        let mut rest = message.as_str();
        while let Some((before, after)) = rest.split_once('‹')
            && let Some((parameter, after)) = after.split_once('›')
        {
            let (name, value) = parameter.split_once(' ').unwrap_or((parameter, ""));
            // Writing to a string cannot fail.
            let _ = match (self, value) {
                (Self::CommandLine, _) if name == "output" => {
                    write!(spelled, "{before}-o{}", &parameter[name.len()..])
                }
                (Self::CommandLine, _) => write!(spelled, "{before}--{parameter}"),
                (Self::Python, "") => write!(spelled, "{before}{}", name.replace('-', "_")),
                (Self::Python, _) => {
                    write!(spelled, "{before}{}='{value}'", name.replace('-', "_"))
                }
            };
            rest = after;
        }
        spelled + rest
    }
}
