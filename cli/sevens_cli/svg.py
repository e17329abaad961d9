"""An SVG image with a title, for the commands' charts."""

from xml.etree.ElementTree import Element, SubElement, tostring

MARGIN, TOP = 24, 92
LETTER = 8.5
"""A generous width for a letter, since the viewer picks the font."""
INK, MUTED, GRID, BLUE, GREY = "#1c2430", "#5b6675", "#e2e6eb", "#4c9be0", "#b9c4d0"


class Image:
    """Text goes in as text nodes, so no name can become markup. Drawing starts below `TOP`."""

    def __init__(self, width: float, height: float, title: str, subtitle: str, alt: str) -> None:
        svg = self.element = Element(
            "svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK
        )
        svg.attrib |= {
            "viewBox": f"0 0 {width} {height}",
            "width": f"{width}",
            "height": f"{height}",
        }
        svg.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "14"}
        self.draw("title", alt)
        self.draw("rect", width=width, height=height, fill="white")
        self.draw("text", title, x=MARGIN, y=36, font_size=19, font_weight=600)
        self.draw("text", subtitle, x=MARGIN, y=58, fill=MUTED)

    def draw(self, tag: str, text: str | None = None, **attributes: object) -> None:
        """Add an element. An attribute's `_` stands for `-`."""
        spelled = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        SubElement(self.element, tag, spelled).text = text

    def grid_line(self, x: float, bottom: float, label: str) -> None:
        self.draw("path", d=f"M{x} {TOP}V{bottom}", stroke=GRID)
        self.draw("text", label, x=x, y=bottom + 18, text_anchor="middle", fill=MUTED)

    def interval(self, low: float, high: float, y: float) -> None:
        self.draw("path", d=f"M{low} {y - 6}v12m0 -6H{high}m0 -6v12", stroke=INK, fill="none")

    def text(self) -> str:
        return tostring(self.element, encoding="unicode") + "\n"
