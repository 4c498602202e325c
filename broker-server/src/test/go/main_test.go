// Package sdktest runs the official Go SDK against the standalone server.
package sdktest

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const key = "test-key"

// The running server. It has a key, so that the SDK's signatures are verified on both protocols.
var (
	address             string
	connectionString    string
	tlsConnectionString string
	trust               *tls.Config
)

func TestMain(m *testing.M) {
	if err := withServer(m.Run); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// withServer runs the tests, and then checks that the server stops cleanly and has logged nothing but
// the wrong key that a test tries and the messages that the tests left behind.
func withServer(run func() int) error {
	directory, err := os.MkdirTemp("", "pocketbus")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)

	var log bytes.Buffer
	server := exec.Command("java", "-jar", "../../../target/pocketbus.jar", "--port", "0", "--certificate-dir", directory)
	server.Env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "JAVA_TOOL_OPTIONS=")
	}), "POCKETBUS_KEY="+key)
	server.Stderr = &log
	output, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}

	err = awaitServer(bufio.NewReader(output), directory)
	if err == nil && run() != 0 {
		err = errors.New("tests failed")
	}
	err = errors.Join(err, server.Process.Signal(syscall.SIGTERM), server.Wait())
	if logged := regexp.MustCompile(`(.* Closing drops|.* InvalidSignature:|The explorer is) .*\n`).ReplaceAllString(log.String(), ""); logged != "" {
		err = errors.Join(err, fmt.Errorf("the server logged: %s", logged))
	}
	return err
}

func awaitServer(output *bufio.Reader, directory string) error {
	line, err := output.ReadString('\n')
	if err != nil {
		return fmt.Errorf("the server did not start; has \"mvn package\" run? %w", err)
	}
	connectionString = strings.Replace(strings.TrimSpace(line), "<key>", key, 1)
	address = regexp.MustCompile(`localhost:\d+`).FindString(line)
	tlsConnectionString = strings.Replace(connectionString, ";UseDevelopmentEmulator=true", "", 1)

	certificate, err := os.ReadFile(filepath.Join(directory, "pocketbus.pem"))
	trust = &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AppendCertsFromPEM(certificate)
	return err
}
