package vec

// A Matrix is a view of floats in which each element is Lanes adjacent numbers, one for each run.
// Lanes is 1 or whole registers. With one lane, Data must reach to the end of a cache line along
// the direction whose step is 1, and to a multiple of 8 along the other if a product transposes it.
type Matrix struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
	Lanes            int
}

// The assembly transposes blocks of this size.
const (
	transposeRows = 8
	transposeCols = 4
)

// Shape returns a matrix without data, laid out row after row with the padding that products need.
func Shape(rows, cols, lanes int) Matrix {
	m := Matrix{Rows: rows, Cols: cols, RowStep: cols * lanes, ColStep: lanes, Lanes: lanes}
	if lanes == 1 {
		m.RowStep = Pad(cols)
	}
	return m
}

// Size is the number of floats that a matrix from Shape needs.
func (m Matrix) Size() int {
	if m.Lanes == 1 {
		return roundUp(m.Rows, transposeRows) * m.RowStep
	}
	return m.Rows * m.RowStep
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols, lanes int) Matrix {
	m := Shape(rows, cols, lanes)
	m.Data = New(m.Size())
	return m
}

// At returns the lanes of one element.
func (m Matrix) At(row, col int) []float32 {
	return m.Data[row*m.RowStep+col*m.ColStep:][:m.Lanes]
}

// T returns the transposed view.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStep: m.ColStep, ColStep: m.RowStep, Lanes: m.Lanes}
}

// RowRange returns the view of n rows starting at from.
func (m Matrix) RowRange(from, n int) Matrix {
	m.Data = m.Data[from*m.RowStep:]
	m.Rows = n
	return m
}

// ColRange returns the view of n columns starting at from.
func (m Matrix) ColRange(from, n int) Matrix { return m.T().RowRange(from, n).T() }

// transposePortable copies src, whose rows are contiguous, to dst, whose columns are.
func transposePortable(dst, src Matrix) {
	for i := range src.Rows {
		for j, x := range src.Data[i*src.RowStep:][:src.Cols] {
			dst.Data[j*dst.ColStep+i] = x
		}
	}
}

func gatherPortable(dst, src Matrix, rows []int32) {
	for i, row := range rows {
		copy(dst.Data[i*src.RowStep:][:src.RowStep], src.Data[int(row)*src.RowStep:])
	}
}

func spreadPortable(dst, src []float32, lanes int) {
	for i, x := range src {
		Fill(dst[i*lanes:][:lanes], x)
	}
}
