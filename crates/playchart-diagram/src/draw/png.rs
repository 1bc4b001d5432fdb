//! A picture as pixels.

use std::collections::BTreeSet;
use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use skrifa::{FontRef, MetadataProvider};

use super::{Picture, Refusal, Theme, font};

/// Up to this many pixels, a picture has two for each of its units. A larger one has fewer.
const USUAL_PIXELS: f64 = 12e6;
/// Below this, text cannot be read.
const MIN_SCALE: f64 = 0.75;
const MAX_PIXELS: f64 = 64e6;
/// Browsers and many viewers show nothing larger.
const MAX_SIDE: f64 = 65_535.0;

/// A PNG file.
pub struct Png {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The characters that no font on this machine has. Each is drawn as a placeholder.
    pub missing: Vec<char>,
}

impl Picture {
    /// Renders the picture.
    ///
    /// # Errors
    /// If it would take too many pixels to be legible.
    pub fn png(&self, theme: Theme) -> Result<Png, Refusal> {
        let area = self.size.x * self.size.y;
        let most_scale = (MAX_SIDE / self.size.x.max(self.size.y)).clamp(MIN_SCALE, 2.0);
        let scale = (USUAL_PIXELS / area).sqrt().clamp(MIN_SCALE, most_scale);
        let (width, height) = ((self.size.x * scale).floor(), (self.size.y * scale).floor());
        let too_large = || Refusal::TooManyPixels { width: width as u64, height: height as u64 };
        if width * height > MAX_PIXELS || width.max(height) > MAX_SIDE {
            return Err(too_large());
        }
        let (fonts, missing) = fonts_for(&self.groups());
        let font = FontdbResolver::new(move || fonts);
        let resolvers = Resolvers { font: &font, ..Resolvers::default() };
        let tree = Tree::from_str(&self.document(&theme.style_sheet()), &Options::default(), &resolvers)
            .map_err(|error| Refusal::Failed(error.to_string()))?;
        let mut pixmap = Pixmap::new(width as u32, height as u32).ok_or_else(too_large)?;
        resvg::render(&tree, Transform::from_scale(scale as f32, scale as f32), &mut pixmap.as_mut());
        let bytes = encode(&pixmap, scale).map_err(|error| Refusal::Failed(error.to_string()))?;
        Ok(Png { bytes, missing })
    }
}

/// The built-in font, those of this machine that have a character which it lacks, and the characters that none has.
fn fonts_for(text: &str) -> (Database, Vec<char>) {
    let mut fonts = Database::new();
    for face in &font::FACES {
        fonts.load_font_source(Source::Binary(Arc::new(face.full)));
    }
    let mut missing: BTreeSet<char> = text.chars().filter(|&character| !font::has(character)).collect();
    let mut installed = Database::new();
    if !missing.is_empty() {
        installed.load_system_fonts();
    }
    let mut faces: Vec<_> = installed.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (face.style != Default::default(), face.weight.0.abs_diff(400), !name.contains("Sans"), face.monospaced, name)
    });
    for face in faces {
        let before = missing.len();
        if before == 0 {
            break;
        }
        installed.with_face_data(face.id, |data, index| {
            if let Ok(characters) = FontRef::from_index(data, index).map(|font| font.charmap()) {
                missing.retain(|&character| characters.map(character).is_none());
            }
        });
        if missing.len() < before {
            // Under another name, so that a copy of Inter on this machine cannot take the built-in one's place.
            let mut fallback = face.clone();
            fallback.families.iter_mut().for_each(|family| family.0.push_str(" fallback"));
            fonts.push_face_info(fallback);
        }
    }
    (fonts, missing.into_iter().collect())
}

fn encode(pixmap: &Pixmap, scale: f64) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    // The page is opaque, so premultiplied pixels are plain ones.
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(if scale < 2.0 { png::Compression::Fast } else { png::Compression::Balanced });
    // With this, a word processor shows the picture at the size of the SVG.
    let per_metre = (96.0 * scale / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}
