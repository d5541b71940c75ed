package githubtest

import (
	"maps"
	"net/http"
	"slices"
)

// Pull is a pull request.
type Pull struct {
	Author, Head string
	// MergedAs holds the commits that it brought to its branch; with none it is open.
	MergedAs []string
	Reviews  []Review
}

// Review is one of a Pull's. An empty Login is a deleted account.
type Review struct {
	Login, State, Body string
	Bot                bool
}

func (p *Pull) encode(id int) object {
	pull := object{"number": id, "state": "open", "user": object{"login": p.Author}, "head": object{"sha": p.Head}, "merged_at": nil}
	if len(p.MergedAs) > 0 {
		pull["state"], pull["merged_at"] = "closed", "2026-01-01T00:00:00Z"
	}
	return pull
}

func (s *Server) getPull(r *http.Request) (int, any) {
	id := number(r.PathValue("id"))
	if s.Pulls[id] == nil {
		return refuse(http.StatusNotFound, "Not Found")
	}
	return http.StatusOK, s.Pulls[id].encode(id)
}

func (s *Server) listPulls(r *http.Request) (int, any) {
	var list []any
	for _, id := range slices.Sorted(maps.Keys(s.Pulls)) {
		if pull, sha := s.Pulls[id], r.PathValue("sha"); pull.Head == sha || slices.Contains(pull.MergedAs, sha) {
			list = append(list, pull.encode(id))
		}
	}
	return http.StatusOK, list
}

func (s *Server) listReviews(r *http.Request) (int, any) {
	pull := s.Pulls[number(r.PathValue("id"))]
	if pull == nil {
		return refuse(http.StatusNotFound, "Not Found")
	}
	var list []any
	for _, review := range pull.Reviews {
		encoded := object{"state": review.State, "body": review.Body, "user": nil}
		switch {
		case review.Bot:
			encoded["user"] = object{"login": review.Login, "type": "Bot"}
		case review.Login != "":
			encoded["user"] = object{"login": review.Login, "type": "User"}
		}
		list = append(list, encoded)
	}
	return http.StatusOK, list
}

func (s *Server) getPermission(r *http.Request) (int, any) {
	permission, known := s.Permissions[r.PathValue("login")]
	if !known {
		return refuse(http.StatusNotFound, "Not Found")
	}
	return http.StatusOK, object{"permission": permission}
}
