// Package coverage reads coverage reports, merges them and measures a change against them.
package coverage

// Data says, by file of the repository and by line, whether a test ran a line that holds code.
type Data map[string]map[int]bool

// mark records a line. One that any report saw run is covered.
func (d Data) mark(file string, line int, ran bool) {
	if file == "" || line < 1 {
		return
	}
	d.include(file)
	d[file][line] = d[file][line] || ran
}

// include records that a file was measured, though it may hold no code.
func (d Data) include(file string) {
	if file != "" && d[file] == nil {
		d[file] = map[int]bool{}
	}
}

// Merge adds other to d.
func (d Data) Merge(other Data) {
	for file, lines := range other {
		d.include(file)
		for line, ran := range lines {
			d.mark(file, line, ran)
		}
	}
}
