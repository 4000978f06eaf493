package gms

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

// envelope reads a body that holds records. What is wrong inside one is left to the domain, which can name it.
var envelope = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// mode has the member with which a client allows a write to be answered early. Here, an answer means it is on disk.
type mode struct {
	Async jsontext.Value `json:"async"`
}

type proposalInput struct {
	mode
	Proposal jsontext.Value `json:"proposal"`
}

func (s service) ingestProposal(ctx context.Context, in proposalInput) (any, error) {
	if in.Proposal == nil {
		return nil, missing("proposal")
	}
	return gjson.GetBytes(in.Proposal, "entityUrn").Str, s.ingest(ctx, [][]byte{in.Proposal})
}

type proposalsInput struct {
	mode
	Proposals []jsontext.Value `json:"proposals"`
}

func (s service) ingestProposals(ctx context.Context, in proposalsInput) (any, error) {
	return "success", s.ingestList(ctx, "proposals", in.Proposals)
}

type usageInput struct {
	Buckets []jsontext.Value `json:"buckets"`
}

func (s service) ingestUsage(ctx context.Context, in usageInput) (any, error) {
	return "success", s.ingestList(ctx, "buckets", in.Buckets)
}

func (s service) ingestList(ctx context.Context, member string, list []jsontext.Value) error {
	if list == nil {
		return missing(member)
	}
	records := make([][]byte, len(list))
	for i, record := range list {
		records[i] = record
	}
	return s.ingest(ctx, records)
}

type snapshotInput struct {
	Entity struct {
		Value jsontext.Value `json:"value"`
	} `json:"entity"`
	SystemMetadata jsontext.Value `json:"systemMetadata"`
}

// ingestSnapshot restates the call as the record that a file would hold.
func (s service) ingestSnapshot(ctx context.Context, in snapshotInput) (any, error) {
	if in.Entity.Value == nil {
		return nil, missing("entity.value")
	}
	record, err := json.Marshal(object{"proposedSnapshot": in.Entity.Value, "systemMetadata": in.SystemMetadata}, envelope)
	if err != nil {
		return nil, err
	}
	return "success", s.ingest(ctx, [][]byte{record})
}

func (s service) ingest(ctx context.Context, records [][]byte) error {
	return s.IngestAsDataHub(ctx, records, forced(false))
}

func missing(member string) error {
	return fault.Invalid("the body needs the member %s", member)
}
