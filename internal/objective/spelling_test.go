package objective

import "testing"

func TestAShortOrJoinedSplitIsKnown(t *testing.T) {
	for _, name := range []string{"vloss", "valloss", "VALIDLOSS", "va_loss", "testloss", "tst_loss", "valacc"} {
		if got := Choose("", []string{"loss", "trainloss", "tr_acc", name}); got.Name != name {
			t.Errorf("got %+v, want %s", got, name)
		}
	}
}
