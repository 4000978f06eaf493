package entity

import (
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/fault"
)

// arrival is an entity and what one call writes to it. The record's log holds only the call's own commits.
type arrival struct {
	record
	input   []*aspect.Write
	existed bool
	lastSeq int64
	// drafts has the aspects written, and order their names as they first came.
	drafts map[string]*draft
	order  []string
	// earlier has what the call's runs have written to the entity before.
	earlier map[tallyKey]bool
	// born is set once the entity exists, and declared if a CREATE_ENTITY of this call brought that about.
	born, declared bool
}

// read turns the input into commits, and works out each aspect's new value.
func (a *arrival) read(runs map[string]int64, samples *sampleWriter) error {
	a.born, a.drafts = a.existed, make(map[string]*draft, min(len(a.input), typicalAspects))
	for _, in := range a.input {
		if err := a.accept(in, runs[in.Run], samples); err != nil {
			return fault.At(err, "%s", in.Where())
		}
	}
	for _, name := range a.order {
		if err := a.resolve(a.drafts[name]); err != nil {
			last := slices.IndexFunc(a.input, func(in *aspect.Write) bool { return in.Aspect == name && in.Change == aspect.Patch })
			return fault.At(err, "%s", a.input[last].Where())
		}
	}
	return nil
}

func (a *arrival) accept(in *aspect.Write, run int64, samples *sampleWriter) error {
	if !a.born {
		if in.Change == aspect.Delete {
			return nil // There is nothing to delete, and deleting should not create.
		}
		a.born, a.declared, a.creator = true, in.Change == aspect.CreateEntity, run
		a.commit(run)
	}
	if aspect.ClassOf(in.Aspect) == aspect.ClassTimeseries {
		samples.add(a.id, a.existed, run, in)
		return nil
	}
	w, ok, err := a.translate(in)
	if !ok {
		return err
	}
	c := a.commit(run)
	c.writes = append(c.writes, w)
	a.draft(w.aspect).advance(c, &w)
	return nil
}

// commit returns the commit that a run's next write belongs to.
func (a *arrival) commit(run int64) *commit {
	if len(a.log) == 0 || a.log[len(a.log)-1].run != run {
		a.lastSeq++
		writes := make([]write, 0, min(len(a.input), typicalAspects))
		a.log = append(a.log, commit{seq: a.lastSeq, run: run, at: a.tx.Now, writes: writes})
	}
	return &a.log[len(a.log)-1]
}

func (a *arrival) draft(name string) *draft {
	d := a.drafts[name]
	if d == nil {
		d = &draft{slot: a.slot(name)}
		a.drafts[name], a.order = d, append(a.order, name)
	}
	return d
}

// translate returns the write that the log keeps for an incoming one, if it keeps any.
func (a *arrival) translate(in *aspect.Write) (w write, ok bool, err error) {
	w = write{aspect: in.Aspect}
	switch in.Change {
	case aspect.Delete:
		if aspect.IsKey(a.urn.Type, in.Aspect) {
			return mark(verdictRemoved), true, nil
		}
		w.action = actionClear
	case aspect.Patch:
		w.action, w.value = actionPatch, newPatch(in.Body)
		for _, known := range a.slot(in.Aspect).patches {
			if known.hash == w.value.hash {
				w.value.bundle = known.bundle
			}
		}
	case aspect.Create, aspect.CreateEntity:
		d := a.draft(in.Aspect)
		if err := a.resolve(d); err != nil {
			return w, false, err
		}
		switch exists := a.conflict(in, d); {
		case exists != "" && !in.IfAbsent:
			return w, false, fault.New(fault.AlreadyExists, "%s already exists; use UPSERT, or the header If-None-Match: *", exists)
		case exists != "":
			// The dropped write stands behind the value that it found, as a repeat of it would.
			w.value = a.put(in.Aspect, a.body(d.value))
			return w, !w.value.absent(), nil
		}
		fallthrough
	case aspect.Upsert:
		w.value = a.put(in.Aspect, in.Body)
	}
	if in.Aspect == aspect.Status {
		w.verdict, err = verdictOf(in)
	}
	return w, err == nil, err
}

// conflict names what a CREATE or a CREATE_ENTITY finds in its way, if anything.
func (a *arrival) conflict(in *aspect.Write, d *draft) string {
	switch {
	case in.Change == aspect.CreateEntity && !a.declared:
		return "the entity"
	case !d.value.absent():
		return "the aspect " + in.Aspect
	}
	return ""
}

// put returns the value for an upsert, which shares the stored body if it repeats it.
func (a *arrival) put(name string, body []byte) value {
	v := a.newValue(name, body)
	if old := a.slot(name).value; !old.derived && old.hash == v.hash {
		v.bundle = old.bundle
	}
	return v
}

// verdictOf says what a write of status does to the entity. A patch that leaves "removed" alone says nothing.
func verdictOf(in *aspect.Write) (verdict, error) {
	verdicts := map[bool]verdict{false: verdictLive, true: verdictRemoved}
	if in.Change != aspect.Patch {
		return verdicts[in.Body != nil && aspect.Removed(in.Body)], nil
	}
	for _, before := range []bool{false, true} {
		after, err := aspect.Apply(aspect.Status, aspect.WithRemoved(nil, before), in.Body)
		if err != nil {
			return verdictNone, err
		}
		if aspect.Removed(after) != before {
			return verdicts[!before], nil
		}
	}
	return verdictNone, nil
}

// collapse handles an aspect that one run wrote several times and left as it was, as connectors do every night.
// That run's writes stand or fall together, so the values on the way need neither storing nor showing.
func (a *arrival) collapse(d *draft, writes []placed) {
	last := writes[len(writes)-1]
	if slices.ContainsFunc(writes, func(p placed) bool { return p.run != last.run }) {
		return
	}
	if slices.ContainsFunc(writes, func(p placed) bool { return p.replaces() }) {
		d.value = a.put(d.aspect, a.body(d.value))
		for _, p := range writes {
			p.action, p.value = actionPut, d.value
			if d.value.absent() {
				p.action = actionClear
			}
		}
	}
	for _, p := range writes[:len(writes)-1] {
		p.quiet = true
	}
}

// placed is a write and its run.
type placed struct {
	*write
	run int64
}

// save turns the commits and drafts into rows.
func (a *arrival) save(c *changes, report *IngestReport) {
	if !a.born {
		return
	}
	wasDeleted := a.deleted
	byAspect := make(map[string][]placed, len(a.order))
	for i := range a.log {
		one := &a.log[i]
		a.advance(one)
		for j := range one.writes {
			if w := &one.writes[j]; w.action != actionMark {
				byAspect[w.aspect] = append(byAspect[w.aspect], placed{w, one.run})
			}
		}
	}
	if definer := firstDefiner(a.log); a.parkedBy != 0 && definer != 0 {
		a.creator, a.parkedBy, a.deletedAt = definer, 0, 0 // If it stays deleted, its expiry clock starts only now.
	}
	a.settle(a.tx.Now)

	packer, factsChanged, oldBundles := c.packer(&a.record), !a.existed, a.lastBundle
	for _, name := range a.order {
		d, writes := a.drafts[name], byAspect[name]
		old := a.slot(name).value
		changed := d.value.hash != old.hash
		if !changed && len(writes) > 1 {
			a.collapse(d, writes)
		}
		if aspect.HasLinks(name) {
			a.saveLinks(c, d, writes, changed)
		}
		for _, p := range writes {
			packer.store(&p.value)
			if p.original = p.value.bundle > oldBundles && len(a.log) == 1; p.action == actionPatch {
				d.remember(p.value)
			}
		}
		factsChanged = c.putSlot(packer, d.slot) || factsChanged
		if changed || name == aspect.Status && a.deleted != wasDeleted {
			report.AspectsChanged++
		} else {
			report.AspectsUnchanged++
		}
	}
	packer.close()
	for i := range a.log {
		c.putCommit(&a.record, &a.log[i])
	}
	c.putRecord(&a.record, factsChanged)

	switch {
	case !a.existed:
		report.EntitiesCreated++
		c.putLinks(&a.record, "", a.ownLinks())
	case wasDeleted && !a.deleted:
		report.EntitiesRevived++
	}
}

// saveLinks records what an aspect's new values name.
func (a *arrival) saveLinks(c *changes, d *draft, writes []placed, changed bool) {
	all, before := links{}, a.slot(d.aspect).value
	switch {
	case !changed:
	case before.absent():
		all.addCurrent(aspect.Links(d.aspect, a.body(d.value)))
	case writes[0].action == actionPatch:
		// The value before has been read for the patch, which is likely to have left nearly all of its links alone.
		old, current := aspect.ChangedLinks(d.aspect, a.body(before), a.body(d.value))
		all.addCurrent(current)
		for _, l := range old {
			if now, ok := all[l.Target]; !ok {
				c.links.Add(l.Target, a.id, d.aspect, "", int64(0))
			} else if now == linkOf(l) {
				delete(all, l.Target)
			}
		}
	default:
		c.agedLinks.Add(a.id, d.aspect)
		all.addCurrent(aspect.Links(d.aspect, a.body(d.value)))
	}
	for _, p := range writes {
		if p.value.bundle == 0 && !p.value.absent() && p.value.hash != d.value.hash {
			all.addPast(p.write, p.value.body)
		}
	}
	c.putLinks(&a.record, d.aspect, all)
}
