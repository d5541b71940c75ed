package setup

import "bytes"

// hookSeconds outlasts the default deadline of the profile "agent". A hook that times out lets the agent stop.
const hookSeconds = 1860

func (p *project) agentEdits() []edit {
	paragraph, _ := files.ReadFile("files/AGENTS.md") // Embedded files are always there.
	return []edit{
		{p.path(".claude/settings.json"), addHook},
		{p.path(".claude/skills/agent-verify/SKILL.md"), create(func() ([]byte, error) { return files.ReadFile("files/SKILL.md") })},
		{p.path("AGENTS.md"), appendOnce("agent-verify agent", "\n", paragraph)},
	}
}

func addHook(old []byte) ([]byte, error) {
	const command = "agent-verify hook"
	if bytes.Contains(old, []byte(command)) {
		return old, nil
	}
	if len(old) == 0 {
		old = []byte("{}\n")
	}
	settings, err := parseJSON(old)
	if err != nil {
		return nil, err
	}
	handler := map[string]any{"type": "command", "command": command, "timeout": hookSeconds}
	err = settings.add(map[string]any{"hooks": []any{handler}}, "hooks", "Stop", "-")
	return settings.bytes(), err
}
