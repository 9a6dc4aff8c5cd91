#!/bin/sh
# Saves one small picture in every form that is read, with ImageMagick. Run it in this folder.
set -e
convert -size 96x32 xc:white -font DejaVu-Sans-Bold -pointsize 24 -annotate +8+25 47.10 -strip clean.png
form() { name=$1; shift; convert clean.png -strip "$@" "forms/$name"; }
navy="-colorspace sRGB -type TrueColor +level-colors navy,ivory"
# shellcheck disable=SC2086
{
	form colour.jpg $navy -sampling-factor 2x2
	form progressive.jpg $navy -interlace JPEG
	form colour.bmp $navy -define bmp:format=bmp3
	form lossy.webp $navy
	form colour.ppm $navy -depth 8
	form colour-16-bit.png $navy -depth 16 -define png:color-type=2 -define png:bit-depth=16
	form colour-lzw.tif $navy -depth 8 -compress LZW
	form jpeg.tif $navy -depth 8 -compress JPEG
	form palette.png $navy -colors 16 -type Palette
}
form grey.jpg
form cmyk.jpg -colorspace CMYK
form cmyk.tif -colorspace CMYK -depth 8 -compress Zip
form 1-bit.png -threshold 50% -depth 1
form 12-in-16-bit.png -evaluate divide 16 -depth 16 -define png:bit-depth=16
form 12-in-16-bit.tif -evaluate divide 16 -depth 16 -compress Zip
form interlaced.png -interlace PNG
form dark-ink.png -negate -background black -alpha shape
form light-ink.png -negate -background white -alpha shape
form dark-ink.webp -negate -background black -alpha shape
form fax-3.tif -threshold 50% -compress Fax
form fax-3-strips.tif -threshold 50% -compress Fax -define tiff:fill-order=lsb -define tiff:rows-per-strip=8
form fax-4.tif -threshold 50% -compress Group4
form big-endian.tif -depth 8 -compress RLE -define tiff:endian=msb
form turned.tif -rotate -90 -orient RightTop -depth 8 -compress LZW
form 1-bit.bmp -threshold 50% -type Bilevel
form run-length.bmp -compress RLE
form lossless.webp -define webp:lossless=true
form transparent.gif -threshold 50% -transparent white
form grey.gif
form dark-ground.pgm +level-colors white,'gray(32)' -colorspace Gray -depth 8
form 1-bit.pbm -threshold 50%
form text.pgm -depth 8 -compress None
convert clean.png -threshold 50% \( +clone -resize 50% \) \( +clone -resize 50% \) -compress Group4 three-pages.tif
convert clean.png -negate -background black -alpha shape -depth 8 -compress Zip refused/grey-alpha.tif
convert clean.png -type TrueColor -depth 8 -interlace Plane -compress Zip refused/planar.tif
