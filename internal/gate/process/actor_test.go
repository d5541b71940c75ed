package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The test binary plays the commands under test, so the same tests run on every platform.
const roleFlag = "-play"

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == roleFlag {
		play(os.Args[2], os.Args[3:])
		syscall.Exit(0)
	}
	os.Exit(m.Run())
}

func actor(role string, args ...string) Spec {
	self, _ := os.Executable()
	return Spec{Args: append([]string{self, roleFlag, role}, args...), Env: os.Environ()}
}

// lifetime ends an actor that a failing test has lost.
const lifetime = 2 * time.Minute

func play(role string, args []string) {
	switch role {
	case "sleep":
		time.Sleep(lifetime)
	case "spin":
		for end := time.Now().Add(lifetime); time.Now().Before(end); {
			continue
		}
	case "chatter":
		for end := time.Now().Add(lifetime); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
			fmt.Println("working")
		}
	case "flood":
		size, _ := strconv.ParseInt(args[0], 10, 64)
		fmt.Println("the start")
		block := bytes.Repeat([]byte("a line of output, 32 bytes long\n"), 2048)
		for ; size > 0; size -= int64(len(block)) {
			os.Stdout.Write(block)
		}
		fmt.Println("the end")
	case "polite", "stubborn":
		attend(role, args[0])
	case "start", "detach", "stay":
		// Each runs the rest of its arguments, and waits until that has checked in.
		child := exec.Command(os.Args[0], append([]string{roleFlag}, args...)...)
		child.Stderr = os.Stderr
		if role == "detach" {
			child.SysProcAttr = detached()
		}
		ready, _ := child.StdoutPipe()
		if child.Start() == nil {
			_, _ = io.CopyN(os.Stdout, ready, 1)
		}
		if role == "stay" {
			time.Sleep(lifetime)
		}
	case "verifier":
		spec := actor(args[0], args[1:]...)
		spec.Output = os.Stdout
		if r := Run(context.Background(), spec); !r.OK() {
			syscall.Exit(1)
		}
	}
}

// attend holds a connection to the roll for as long as the process lives, and ends when the roll hangs up.
func attend(role, address string) {
	terms := make(chan os.Signal, 1)
	signal.Notify(terms, syscall.SIGTERM, os.Interrupt)
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer conn.Close()
	dismissed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		close(dismissed)
	}()
	fmt.Print("!")
	for {
		select {
		case <-dismissed:
			return
		case <-terms:
			if fmt.Fprint(conn, "asked"); role == "polite" {
				return
			}
		}
	}
}

// roll tells whether an actor is alive by its connection, which unlike a process id is never reused.
type roll struct {
	net.Listener
	conn net.Conn
}

func newRoll(t *testing.T) *roll {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return &roll{Listener: listener}
}

func (r *roll) address() string { return r.Addr().String() }

// ended waits for the actor to end, and returns what it said.
func (r *roll) ended(t *testing.T, wait time.Duration) (said string, ended bool) {
	t.Helper()
	if r.conn == nil {
		_ = r.Listener.(*net.TCPListener).SetDeadline(time.Now().Add(time.Minute))
		conn, err := r.Accept()
		if err != nil {
			t.Fatalf("the actor never checked in: %v", err)
		}
		t.Cleanup(func() { conn.Close() })
		r.conn = conn
	}
	_ = r.conn.SetReadDeadline(time.Now().Add(wait))
	text, err := io.ReadAll(r.conn)
	return string(text), !os.IsTimeout(err)
}

// onOutput is a writer that calls a function at the first write.
type onOutput struct {
	once sync.Once
	do   func()
}

func (o *onOutput) Write(p []byte) (int, error) {
	o.once.Do(o.do)
	return len(p), nil
}
