//! The glyphs that a PDF's pages draw, each with its text and its place.

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

use crate::error::Error;

/// What stands for a glyph whose font does not say which character it is.
pub(super) const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
const MAX_PAGES: usize = 5000;
const MAX_GLYPHS: usize = 10_000_000;
const MAX_GLYPHS_ON_PAGE: usize = 100_000;
/// A glyph's measures are in thousandths of its font's size.
const UNITS: f64 = 1000.0;

/// A glyph, in points from the top left corner of a page that is turned until the glyph stands upright.
#[derive(Clone)]
pub(super) struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// The angle of the glyph's line, in whole degrees.
    pub angle: i32,
}

#[derive(Default)]
pub(super) struct Page {
    /// The glyphs, in the order in which they are drawn.
    pub glyphs: Vec<Glyph>,
    pub height: f64,
    pub has_picture: bool,
    pub has_invisible_text: bool,
}

#[derive(Default)]
struct Collector {
    page: Page,
    bounds: Rect,
    /// For each open mark, the text that its glyphs stand for and the index of the first, if it says so.
    marks: Vec<Option<(String, usize)>>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Page>, Error> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => Error::foreign("a PDF that can be opened", "it has a password"),
        LoadPdfError::Invalid => Error::foreign("a PDF", "its structure is damaged"),
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Error::beyond(MAX_PAGES, "pages"));
    }
    let cache = InterpreterCache::new();
    let mut pages = Vec::new();
    let mut count = 0;
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, bounds, &cache, pdf.xref(), InterpreterSettings::default());
        let mut collector = Collector { bounds, ..Collector::default() };
        interpret_page(page, &mut context, &mut collector);
        count += collector.page.glyphs.len();
        if collector.page.glyphs.len() > MAX_GLYPHS_ON_PAGE {
            return Err(Error::beyond(MAX_GLYPHS_ON_PAGE, "characters on a page"));
        }
        if count > MAX_GLYPHS {
            return Err(Error::beyond(MAX_GLYPHS, "characters"));
        }
        pages.push(Page { height: height.into(), ..collector.page });
    }
    Ok(pages)
}

impl Device<'_> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, properties: DrawProps<'_>, mode: &DrawMode) {
        self.page.has_invisible_text |= matches!(mode, DrawMode::Invisible);
        for glyph in run.glyphs() {
            let transform = properties.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            if !self.bounds.contains(origin) || self.page.glyphs.len() > MAX_GLYPHS_ON_PAGE {
                continue;
            }
            let advance = match &**glyph {
                font::Glyph::Outline(outline) => outline.advance_width(),
                font::Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let along = transform * Point::new(UNITS, 0.0) - origin;
            let up: Vec2 = transform * Point::new(0.0, UNITS) - origin;
            let angle = along.atan2().to_degrees().round();
            let upright = Affine::rotate(-angle.to_radians()) * origin;
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.into(),
                Some(BfString::String(text)) => text,
                None => UNKNOWN.into(),
            };
            self.page.glyphs.push(Glyph {
                text,
                left: upright.x,
                right: upright.x
                    + along.length() * advance.map_or(0.5, |units| f64::from(units).max(0.0) / UNITS),
                baseline: upright.y,
                size: up.length().max(1.0),
                angle: angle as i32,
            });
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.page.has_picture = true;
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|own| own.get::<object::String>(b"ActualText"));
        let decoded = actual.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned());
        self.marks.push(decoded.map(|text| (text, self.page.glyphs.len())));
    }

    /// Makes one glyph of those whose mark has their text, as an Indic syllable's has.
    fn end_marked_content(&mut self) {
        let Some((text, first)) = self.marks.pop().flatten() else { return };
        let merged =
            self.page.glyphs.drain(first.min(self.page.glyphs.len())..).reduce(|whole, next| Glyph {
                left: whole.left.min(next.left),
                right: whole.right.max(next.right),
                ..if whole.right > whole.left { whole } else { next }
            });
        self.page.glyphs.extend(merged.map(|glyph| Glyph { text, ..glyph }));
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
