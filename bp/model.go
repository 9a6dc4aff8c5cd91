package bp

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/kernel"
	"github.com/numlens/numlens/internal/safetensors"
)

// A Model is a net with all that is needed to use it: the content of a model file.
type Model struct {
	Net     *Net
	Classes []string // the name of each output
	// Metadata is for the program that uses the model, such as how it prepares inputs.
	// Keys that begin with "bp." are the format's own.
	Metadata   map[string]string
	Checkpoint *Checkpoint // optional
	Half       bool        // store the weight matrices as float16, which halves the file
}

const (
	formatVersion    = 1
	ownPrefix        = "bp."
	versionKey       = ownPrefix + "version"
	specKey          = ownPrefix + "net"
	classesKey       = ownPrefix + "classes"
	checkpointKey    = ownPrefix + "checkpoint"
	checksumKey      = ownPrefix + "sha256"
	checkpointPrefix = "checkpoint."
)

// blankChecksum stands in the checksum's place while it is computed.
var blankChecksum = strings.Repeat("0", 2*sha256.Size)

// storedCheckpoint is the part of a checkpoint that is not tensors.
type storedCheckpoint struct {
	Method  Method             `json:"method"`
	Step    int                `json:"step"`
	Scalars map[string]float64 `json:"scalars"`
}

// A piece is one of a net's stored tensors.
type piece struct {
	name  string
	shape []int
	row   func(i int) []float32 // its last dimension runs along a row
}

func (p piece) rows() int {
	rows := 1
	for _, side := range p.shape[:len(p.shape)-1] {
		rows *= side
	}
	return rows
}

// pieces lists the net's tensors. It works before the net's memory is taken.
func (n *Net) pieces() (pieces []piece) {
	for i, layer := range n.spec.Layers {
		b := n.blocks[i]
		add := func(name string, row func(int) []float32, shape ...int) {
			pieces = append(pieces, piece{fmt.Sprintf("%d.%s", i, name), append(shape, b.outputs), row})
		}
		weights := func(k int) []float32 { return b.row(n.weights, k) }
		switch layer.Kind {
		case Dense:
			add("weights", weights, b.inputs)
		case Conv:
			add("weights", weights, layer.Kernel.Y, layer.Kernel.X, b.inputs/(layer.Kernel.Y*layer.Kernel.X))
		default:
			continue
		}
		add("biases", func(int) []float32 { return b.biases(n.weights) })
		if layer.Norm {
			add("gains", func(int) []float32 { return b.gains(n.weights) })
			add("means", func(int) []float32 { return b.means(n.statistics) })
			add("variances", func(int) []float32 { return b.variances(n.statistics) })
		}
	}
	return pieces
}

// Encode returns the bytes of the model's file.
func (m *Model) Encode() []byte {
	file := safetensors.File{Metadata: map[string]string{}, Tensors: map[string]safetensors.Tensor{}}
	maps.Copy(file.Metadata, m.Metadata)
	file.Metadata[versionKey], file.Metadata[specKey] = strconv.Itoa(formatVersion), m.Net.spec.String()
	file.Metadata[classesKey], file.Metadata[checksumKey] = jsonText(m.Classes), blankChecksum
	for _, p := range m.Net.pieces() {
		var values []float32
		for i := range p.rows() {
			values = append(values, p.row(i)...)
		}
		file.Tensors[p.name] = safetensors.NewTensor(values, m.Half && len(p.shape) > 1, p.shape...)
	}
	if c := m.Checkpoint; c != nil {
		file.Metadata[checkpointKey] = jsonText(storedCheckpoint{c.Method, c.Step, c.scalars})
		for name, values := range c.arrays {
			file.Tensors[checkpointPrefix+name] = safetensors.NewTensor(values, false, len(values))
		}
	}
	data := file.Encode()
	at, sum := checksum(data, blankChecksum)
	copy(data[at:], sum)
	return data
}

// jsonText is for strings and finite numbers, which cannot fail.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// checksum finds where the stated checksum stands in a file, and hashes the file with a blank one there.
func checksum(data []byte, stated string) (at int, sum string) {
	key := `"` + checksumKey + `":"`
	at = bytes.Index(data, []byte(key+stated))
	if at < 0 || len(stated) != len(blankChecksum) {
		return 0, "none"
	}
	at += len(key)
	hash := sha256.New()
	hash.Write(data[:at])
	hash.Write([]byte(blankChecksum))
	hash.Write(data[at+len(stated):])
	return at, hex.EncodeToString(hash.Sum(nil))
}

// Save replaces the file at path atomically: a failure leaves the old one whole.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Encode()) }

// Load reads a model file.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A look at the start spares reading a huge file of another kind.
	var data bytes.Buffer
	reader := bufio.NewReader(file)
	if start, _ := reader.Peek(9); safetensors.Begins(start) {
		if _, err := data.ReadFrom(reader); err != nil {
			return nil, err
		}
	}
	model, err := Decode(data.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// Decode reads the bytes of a model file. It refuses one that is cut off or altered.
func Decode(data []byte) (*Model, error) {
	if !safetensors.Begins(data) {
		return nil, errors.New("it is not a model file")
	}
	file, err := safetensors.Decode(data)
	if err != nil {
		return nil, err
	}
	version, err := strconv.Atoi(file.Metadata[versionKey])
	if err != nil {
		return nil, errors.New("it holds tensors, but is not a numlens model")
	}
	if version > formatVersion {
		return nil, fmt.Errorf("its format is version %d, and this numlens reads up to version %d: upgrade it", version, formatVersion)
	}
	if _, sum := checksum(data, file.Metadata[checksumKey]); sum != file.Metadata[checksumKey] {
		return nil, errors.New("its checksum does not match: the file is damaged or was altered")
	}
	m := &Model{Metadata: maps.Clone(file.Metadata)}
	maps.DeleteFunc(m.Metadata, func(key, _ string) bool { return strings.HasPrefix(key, ownPrefix) })
	if err := m.decodeNet(file); err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(file.Metadata[classesKey]), &m.Classes); err != nil {
		return nil, fmt.Errorf("its class names are damaged: %w", err)
	}
	if err := m.decodeCheckpoint(file); err != nil {
		return nil, fmt.Errorf("its checkpoint is damaged: %w", err)
	}
	return m, nil
}

func (m *Model) decodeNet(file safetensors.File) error {
	spec, err := ParseSpec(file.Metadata[specKey])
	if err != nil {
		return err
	}
	if m.Net, err = plan(spec); err != nil {
		return err
	}
	pieces := m.Net.pieces()
	for _, p := range pieces {
		if got := file.Tensors[p.name].Shape; !slices.Equal(got, p.shape) {
			return fmt.Errorf("its net needs a tensor %s of shape %v, not %v", p.name, p.shape, got)
		}
	}
	m.Net.allocate()
	for _, p := range pieces {
		tensor := file.Tensors[p.name]
		m.Half = m.Half || tensor.Half()
		for i := range p.rows() {
			tensor.Read(p.row(i), i*len(p.row(i)))
		}
	}
	if !finite(kernel.Dot(m.Net.weights, m.Net.weights) + kernel.Dot(m.Net.statistics, m.Net.statistics)) {
		return errors.New("its weights are not all finite numbers")
	}
	return nil
}

func (m *Model) decodeCheckpoint(file safetensors.File) error {
	text, ok := file.Metadata[checkpointKey]
	if !ok {
		return nil
	}
	var stored storedCheckpoint
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return err
	}
	if stored.Step < 0 {
		return errors.New("its step is negative")
	}
	m.Checkpoint = &Checkpoint{stored.Method, stored.Step, stored.Scalars, map[string][]float32{}}
	for name, tensor := range file.Tensors {
		if name, ok := strings.CutPrefix(name, checkpointPrefix); ok {
			m.Checkpoint.arrays[name] = make([]float32, tensor.Len())
			tensor.Read(m.Checkpoint.arrays[name], 0)
		}
	}
	return nil
}
