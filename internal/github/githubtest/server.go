// Package githubtest is a loopback GitHub for tests: a git server, and the part
// of the API that the Action uses, which enforces the documented limits.
package githubtest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The one repository that a Server has, and the one token that opens it.
const (
	Repository = "acme/shop"
	Token      = "ghs_loopbackTokenForTests0123456789"
)

// Server is the loopback GitHub. Set its fields between requests only.
type Server struct {
	// URL is GITHUB_SERVER_URL. APIURL is GITHUB_API_URL, laid out as on GitHub Enterprise Server.
	URL, APIURL string
	// Pulls holds the pull requests by number, and Permissions what each login may do.
	Pulls       map[int]*Pull
	Permissions map[string]string
	Faults      []*Fault

	// root holds the bare repository.
	root     string
	mu       sync.Mutex
	checks   []*CheckRun
	requests []string
}

// Fault makes requests of the API fail.
type Fault struct {
	// Match is part of the request's "METHOD path". Empty matches all.
	Match string
	// Skip matching requests pass; then Times fail, or all if Times is zero.
	Skip, Times int
	Status      int
	Header      map[string]string
	// Applied lets the request take effect before it fails.
	Applied bool
	seen    int
}

// NewServer starts a Server that ends with the test.
func NewServer(t testing.TB) *Server {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Pulls: map[int]*Pull{}, Permissions: map[string]string{}, root: t.TempDir()}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]func(*http.Request) (int, any){
		"POST /check-runs":                      s.createCheck,
		"PATCH /check-runs/{id}":                s.updateCheck,
		"GET /check-runs/{id}/annotations":      s.listAnnotations,
		"GET /commits/{sha}/check-runs":         s.listChecks,
		"GET /commits/{sha}/pulls":              s.listPulls,
		"GET /pulls/{id}":                       s.getPull,
		"GET /pulls/{id}/reviews":               s.listReviews,
		"GET /collaborators/{login}/permission": s.getPermission,
	} {
		routes.Handle(strings.Replace(pattern, " ", " /api/v3/repos/"+Repository, 1), s.endpoint(handle))
	}
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + s.root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	}}
	routes.HandleFunc("/acme/", func(w http.ResponseWriter, r *http.Request) {
		s.record(r)
		if !strings.EqualFold(r.Header.Get("Authorization"), GitAuthorization()) {
			http.Error(w, "Repository not found", http.StatusNotFound)
			return
		}
		backend.ServeHTTP(w, r)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL, s.APIURL = server.URL, server.URL+"/api/v3"
	return s
}

// GitAuthorization is the header with which actions/checkout presents Token.
func GitAuthorization() string {
	return "basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+Token))
}

// Requests counts the requests so far whose "METHOD path" holds match.
func (s *Server) Requests(match string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.Contains(r, match) }))
}

func (s *Server) record(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
}

func (s *Server) endpoint(handle func(*http.Request) (int, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.record(r)
		s.mu.Lock()
		defer s.mu.Unlock()
		status, body := refuse(http.StatusUnauthorized, "Bad credentials")
		fault := s.fault(r)
		if r.Header.Get("Authorization") == "Bearer "+Token && (fault == nil || fault.Applied) {
			status, body = handle(r)
		}
		if fault != nil {
			status, body = refuse(fault.Status, http.StatusText(fault.Status))
			for name, value := range fault.Header {
				w.Header().Set(name, value)
			}
		}
		if list, ok := body.([]any); ok {
			body = paginate(w, r, list)
		}
		w.WriteHeader(status)
		// A client that has gone is the test's to notice.
		_ = json.NewEncoder(w).Encode(body)
	}
}

func (s *Server) fault(r *http.Request) *Fault {
	for _, f := range s.Faults {
		if strings.Contains(r.Method+" "+r.URL.Path, f.Match) {
			if f.seen++; f.seen > f.Skip && (f.Times == 0 || f.seen <= f.Skip+f.Times) {
				return f
			}
		}
	}
	return nil
}

type object = map[string]any

func refuse(status int, message string) (int, any) { return status, object{"message": message} }

// number reads a number, and gives zero for anything else.
func number(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func paginate(w http.ResponseWriter, r *http.Request, list []any) []any {
	page, size := max(number(r.FormValue("page")), 1), min(max(number(r.FormValue("per_page")), 30), 100)
	if page*size < len(list) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d&per_page=%d>; rel="next"`, r.Host, r.URL.Path, page+1, size))
	}
	return append([]any{}, list[min((page-1)*size, len(list)):min(page*size, len(list))]...)
}
