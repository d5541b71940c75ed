package npm

import (
	"strings"
	"testing"
)

func TestNamesScript(t *testing.T) {
	for pattern, want := range map[string]string{"test": "test", "test:*": "test:unit", "test:**": "test:unit test:unit:web", "lint": ""} {
		var got []string
		for _, script := range []string{"test", "test:unit", "test:unit:web"} {
			if NamesScript(pattern, script) {
				got = append(got, script)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s names %q, want %q", pattern, got, want)
		}
	}
}

func TestChosen(t *testing.T) {
	for filters, want := range map[string]bool{
		"": true, "*": true, "web": true, "@shop/*": true, "./apps/**": true, "{apps/site}": true, "apps": true, "!docs": true, "...[main]": true,
		"docs": false, "./libs/*": false, "!web": false, "!web *": false,
	} {
		if got := Chosen(strings.Fields(filters), "@shop/web", "apps/site"); got != want {
			t.Errorf("%q gives %t", filters, got)
		}
	}
}
