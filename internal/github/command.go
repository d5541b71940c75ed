package github

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

// maxPerLevel is how many annotations of one level the runner keeps from a step.
const maxPerLevel = 10

var (
	dataEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Log is a step's log. It is the only writer of workflow commands, and no text given to it can become one.
// Errors in writing are dropped, since there is nowhere else to tell of them.
type Log struct{ To io.Writer }

// Print writes lines of text.
func (l Log) Print(s string) {
	for _, line := range text.Lines(s) {
		fmt.Fprintln(l.To, line)
	}
}

// Group writes text folded under a title.
func (l Log) Group(title, s string) {
	l.command("group", "", title)
	l.Print(s)
	l.command("endgroup", "", "")
}

// Warn tells of a problem that does not touch the verdict.
func (l Log) Warn(format string, args ...any) { l.command("warning", "", fmt.Sprintf(format, args...)) }

// Annotate writes the first annotations of each level.
func (l Log) Annotate(annotations []Annotation) {
	written := map[string]int{}
	for _, a := range annotations {
		if written[a.Level]++; written[a.Level] > maxPerLevel {
			continue
		}
		properties := " title=" + propertyEscaper.Replace(text.Line(a.Title))
		if a.Path != "" {
			properties += fmt.Sprintf(",file=%s,line=%d,endLine=%d", propertyEscaper.Replace(text.Line(a.Path)), a.Line, a.EndLine)
			if a.Column > 0 {
				properties += fmt.Sprintf(",col=%d", a.Column)
			}
		}
		l.command(strings.Replace(a.Level, Failure, "error", 1), properties, a.Message)
	}
}

func (l Log) command(name, properties, message string) {
	fmt.Fprintf(l.To, "::%s%s::%s\n", name, properties, dataEscaper.Replace(strings.Join(text.Lines(message), "\n")))
}

// Output spells one of a step's outputs as the file GITHUB_OUTPUT takes it.
func Output(name, value string) string {
	if !strings.ContainsAny(value, "\r\n") {
		return name + "=" + value + "\n"
	}
	return fmt.Sprintf("%[1]s<<%[2]s\n%[3]s\n%[2]s\n", name, rand.Text(), value)
}

// Append adds to one of the files that the runner reads after a step. With no path it does nothing.
func Append(path, content string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if _, err := file.WriteString(content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
