package entity

import (
	"fmt"

	"winnow/internal/aspect"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// state is the part of an entity's row that its writes change.
type state struct {
	standing
	creator, parkedBy, deletedAt int64
	rehidden                     bool
}

// settle starts or stops the expiry clock, to match the standing.
func (s *state) settle(now int64) {
	switch {
	case !s.deleted:
		s.deletedAt, s.parkedBy, s.rehidden = 0, 0, false
	case s.deletedAt == 0:
		s.deletedAt = now
	}
}

// record is an entity in memory, within one transaction, to which it reports any failure.
type record struct {
	state
	head
	id  int64
	urn urn.URN
	// log is loaded only where it is needed, and only as far as stretch says.
	log []commit
	stretch
	// stored is the state that the database has, and storedDigest the digest of its head.
	stored       state
	storedDigest int64

	tx *sqldb.Tx
	// bundles holds some of the bundles that have been read, and readBytes says how large they are.
	bundles   map[int64][]byte
	readBytes int
	// fetched holds bundles that were loaded with the record, as they are stored.
	fetched map[int64][]byte
	// damage, if set, receives what is wrong with the stored entity, which otherwise fails the transaction.
	damage func(error)
}

const (
	recordColumns = `e.id, e.urn, e.creator, e.parked_by, e.deleted_at, e.deleted_by, e.hider, e.edited, e.rehidden,
		h.digest, h.slots`
	// cachedBytes bounds the bundles that one record keeps.
	cachedBytes = 8 << 20
)

// scan reads recordColumns, and then more.
func (r *record) scan(row sqldb.Row, more ...any) {
	r.fail(r.decode(r.scanEncoded(row, more...)))
}

// scanEncoded is the part of scan that needs the row. It returns the head as it is stored.
func (r *record) scanEncoded(row sqldb.Row, more ...any) (slots string) {
	row.Scan(append([]any{
		&r.id, &r.urn.Text, &r.creator, &r.parkedBy, &r.deletedAt, &r.deletedBy, &r.hider, &r.edited, &r.rehidden,
		&r.storedDigest, &slots,
	}, more...)...)
	r.deleted = r.deletedAt != 0
	r.stored = r.state
	return slots
}

// decode is the rest of scan. It does not touch the transaction.
func (r *record) decode(slots string) (err error) {
	r.head, err = decodeHead(slots)
	parsed, parseErr := urn.Parse(r.urn.Text)
	if parseErr != nil {
		return fmt.Errorf("%w: the URN does not parse", errDamaged)
	}
	r.urn = parsed
	return err
}

func (r *record) fail(err error) {
	switch {
	case err == nil:
	case r.damage != nil:
		r.damage(fmt.Errorf("%s: %w", r.urn.Text, err))
	default:
		r.tx.Fail(fmt.Errorf("%s: %w", r.urn.Text, err))
	}
}

// bundle reads one of the entity's bundles.
func (r *record) bundle(number int64) []byte {
	data, ok := r.bundles[number]
	if !ok {
		if data, ok = r.fetched[number]; !ok {
			sqldb.First(r.tx.Query("SELECT data FROM bundle WHERE entity = $1 AND number = $2", r.id, number), &data)
		}
		data = expand(data)
		if r.bundles == nil || r.readBytes > cachedBytes {
			r.bundles, r.readBytes = map[int64][]byte{}, 0
		}
		r.bundles[number] = data
		r.readBytes += len(data)
	}
	return data
}

// body returns a value's JSON, or nil if there is no value.
func (r *record) body(v value) []byte {
	if v.absent() || v.body != nil {
		return v.body
	}
	body := findBody(r.bundle(v.bundle), v.hash)
	if body == nil {
		r.fail(fmt.Errorf("%w: a value is missing from bundle %d", errDamaged, v.bundle))
	}
	return body
}

// newValue describes an aspect's JSON, which may be nil.
func (r *record) newValue(name string, body []byte) value {
	if body == nil {
		return value{}
	}
	v := value{hash: hashOf(body), body: body}
	if aspect.HasFacts(r.urn.Type, name) {
		v.facts = new(aspect.FactsOf(r.urn.Type, name, body))
	}
	return v
}

func newPatch(body []byte) value {
	return value{hash: hashOf(body), body: body}
}

// resolve applies a draft's pending patches.
func (r *record) resolve(d *draft) error {
	if len(d.pending) == 0 {
		return nil
	}
	patches := make([][]byte, len(d.pending))
	for i, patch := range d.pending {
		patches[i] = r.body(patch)
	}
	body, err := aspect.Apply(d.aspect, r.body(d.value), patches...)
	if err != nil {
		return err
	}
	if v := r.newValue(d.aspect, body); v.hash != d.value.hash {
		v.derived = !v.absent()
		d.value = v
	}
	d.pending = nil
	return nil
}

// replay works an aspect out from the log.
func (r *record) replay(name string) slot {
	d := draft{slot: slot{aspect: name}}
	for c, w := range writesOf(r.log, name) {
		if d.advance(c, w); w.action == actionPatch {
			d.remember(w.value)
		}
	}
	r.fail(r.resolve(&d))
	return d.slot
}
