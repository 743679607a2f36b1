//! Turns bytes into text by undoing gzip and UTF-16, and recognises archives.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

/// Containers that people download or save, by their first bytes.
const CONTAINERS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "this is an Excel workbook; save the sheet as CSV"),
    (b"BZh91AY", "this is compressed with bzip2; pipe it through bzcat, and give - as the file"),
    (b"\xfd7zXZ", "this is compressed with xz; pipe it through xzcat, and give - as the file"),
    (
        b"\x28\xb5\x2f\xfd",
        "this is compressed with zstd; pipe it through zstdcat, and give - as the file",
    ),
    (b"PAR1\x15", "this is a Parquet file; save the table as CSV"),
];

pub(super) fn decode<'a>(mut bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut magic = Vec::new();
    bytes.by_ref().take(2).read_to_end(&mut magic)?;
    let gzip = magic == [0x1f, 0x8b];
    let bytes = io::Cursor::new(magic).chain(bytes);
    let first_member = |bytes| GzDecoder::new(BufReader::with_capacity(1 << 15, bytes));
    let bytes: Box<dyn Read> =
        if gzip { Box::new(Gzip(Some(first_member(bytes)))) } else { Box::new(bytes) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The members of a gzip file, one after another. `MultiGzDecoder` takes the zeros that tapes and
/// some downloads add after a member for a broken header.
struct Gzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let read = member.read(out)?;
            if read > 0 || out.is_empty() {
                return Ok(read);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| has_more).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// Advice for a file whose first bytes show that it is an archive or a workbook.
pub(super) fn container(head: &[u8]) -> Option<&'static str> {
    let known = CONTAINERS.iter().find(|(magic, _)| head.starts_with(magic));
    let tar = head.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ")
        && head.contains(&0);
    known.map(|&(_, advice)| advice).or(tar.then_some("this is a tar archive; unpack it"))
}

pub(super) fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is cut short".into(),
        _ => format!("cannot be read: {error}"),
    }
}
