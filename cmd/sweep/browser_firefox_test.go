package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

// firefox speaks Marionette, the protocol that is built into it: messages of JSON, each after its length and a colon.
type firefox struct {
	testing.TB
	connection net.Conn
	answers    *bufio.Reader
}

// firefoxSettings let it choose a free port, and look up no host's name.
const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);`

func openFirefox(d *desk, address string) *browser {
	testkit.Need(d, "firefox-esr", "--version")
	profile := filepath.Join(d.folder, "profile")
	testkit.Check(d, os.Mkdir(profile, 0o700))
	d.write("profile/user.js", firefoxSettings)
	program := d.launch("env", "HOME="+profile, "firefox-esr", "--headless", "--marionette", "--profile", profile)
	const portFile = "profile/MarionetteActivePort"
	d.until("Firefox listens", func() bool { return d.read(portFile) != "" })
	connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(d.read(portFile)))
	testkit.Check(d, err)

	f := &firefox{TB: d, connection: connection, answers: bufio.NewReader(connection)}
	_, err = f.receive() // its greeting
	testkit.Check(d, err)
	f.do("WebDriver:NewSession", object{})
	d.Cleanup(func() { // it must have stopped writing before its profile is removed
		f.do("Marionette:Quit", object{})
		_ = program.Wait()
		_ = connection.Close()
	})
	f.do("WebDriver:SetWindowRect", object{"width": 1300, "height": 1000})
	return &browser{desk: d, driver: f, address: address}
}

type object = map[string]any

func (f *firefox) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.answers, message)
	return message, err
}

func (f *firefox) call(command string, parameters object) (value any, err error) {
	request, err := json.Marshal([]any{0, 1, command, parameters})
	testkit.Check(f, errors.Join(err, f.connection.SetDeadline(time.Now().Add(patience))))
	_, err = fmt.Fprintf(f.connection, "%d:%s", len(request), request)
	testkit.Check(f, err)
	message, err := f.receive()
	testkit.Check(f, err)
	var failure, result object
	testkit.Check(f, json.Unmarshal(message, &[]any{new(int), new(int), &failure, &result}))
	if failure != nil {
		return nil, fmt.Errorf("%s: %v", command, failure["message"])
	}
	return result["value"], nil
}

func (f *firefox) do(command string, parameters object) {
	f.Helper()
	_, err := f.call(command, parameters)
	testkit.Check(f, err)
}

func (f *firefox) navigate(address string) { f.do("WebDriver:Navigate", object{"url": address}) }

func (f *firefox) evaluate(expression string) (string, error) {
	value, err := f.call("WebDriver:ExecuteScript", object{"script": "return " + expression, "args": []any{}})
	text, isText := value.(string)
	if err == nil && !isText {
		return "", errors.New("the page was left")
	}
	return text, err
}

func (f *firefox) perform(device string, actions []object) {
	f.do("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func (f *firefox) move(drags bool, places ...place) {
	var actions []object
	for i, at := range places {
		actions = append(actions, object{"type": "pointerMove", "x": int(at.X + 0.5), "y": int(at.Y + 0.5)})
		if drags && i == 0 {
			actions = append(actions, object{"type": "pointerDown", "button": 0})
		}
	}
	if drags {
		actions = append(actions, object{"type": "pointerUp", "button": 0})
	}
	f.perform("pointer", actions)
}

var webDriverKeys = strings.NewReplacer(enterKey, "\ue007", rightKey, "\ue014", upKey, "\ue013")

func (f *firefox) press(keys string) {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)})
		actions = append(actions, object{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", actions)
}
