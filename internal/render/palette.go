package render

// Palette says whether output is coloured.
type Palette bool

// Plain is the palette without colour.
const Plain Palette = false

// style is the parameter of a terminal's "select graphic rendition" sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (p Palette) paint(s style, line string) string {
	if !p || line == "" {
		return line
	}
	return "\x1b[" + string(s) + "m" + line + "\x1b[0m"
}

func (p Palette) paintAll(s style, lines []string) []string {
	for i, line := range lines {
		lines[i] = p.paint(s, line)
	}
	return lines
}
