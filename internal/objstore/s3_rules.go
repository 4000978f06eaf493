package objstore

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/signer"

	"winnow/internal/fault"
)

// minimumSizeHeader is a setting of the whole configuration that travels beside it.
const minimumSizeHeader = "X-Amz-Transition-Default-Minimum-Object-Size"

// ruleSet is a bucket's lifecycle configuration. It can only be replaced whole, and the client's own types drop what
// they do not know, so each rule is kept as the text that the server sent.
type ruleSet struct {
	Rules []ruleText `xml:"Rule"`

	minimumSize string
}

type ruleText struct {
	Text               string `xml:",innerxml"`
	ID, Status, Prefix string
	Filter             ruleFilter
	Expiration         struct {
		Days int64
		Date string
	}
}

type ruleFilter struct {
	Prefix                string
	And                   *ruleFilter
	ObjectSizeGreaterThan int64
	Others                []struct {
		Text string `xml:",innerxml"`
	} `xml:",any"`
}

// scope returns the filter's prefix, and whether it matches all objects under it.
func (f *ruleFilter) scope() (prefix string, all bool) {
	if f == nil {
		return "", true
	}
	prefix, all = f.And.scope()
	for _, other := range f.Others {
		all = all && strings.TrimSpace(other.Text) == ""
	}
	return cmp.Or(f.Prefix, prefix), all && f.ObjectSizeGreaterThan == 0
}

// Rules implements Bucket.
func (s *S3) Rules(ctx context.Context) ([]Rule, error) {
	set, err := s.readRules(ctx)
	var rules []Rule
	for _, text := range set.Rules {
		prefix, all := text.Filter.scope()
		prefix = cmp.Or(prefix, text.Prefix)
		date, _ := time.Parse(time.RFC3339, text.Expiration.Date) // Most rules have none.
		expires := all && text.Status == "Enabled" && (text.Expiration.Days > 0 || !date.IsZero())
		rule := Rule{
			ID: text.ID, Days: text.Expiration.Days, Date: date,
			Whole:     expires && prefix == "",
			Trash:     expires && strings.HasPrefix(s.prefix+TrashFolder, prefix),
			Held:      expires && strings.HasPrefix(s.prefix+HeldFolder, prefix),
			Elsewhere: prefix != s.prefix+TrashFolder,
		}
		if rule.Trash || rule.Held || rule.ID == TrashRuleID {
			rules = append(rules, rule)
		}
	}
	return rules, err
}

// SetTrashRule implements Bucket.
func (s *S3) SetTrashRule(ctx context.Context, days int64) error {
	set, err := s.readRules(ctx)
	if err != nil {
		return err
	}
	rules := slices.DeleteFunc(set.Rules, func(r ruleText) bool { return r.ID == TrashRuleID })
	if days > 0 {
		var prefix strings.Builder
		xml.Escape(&prefix, []byte(s.prefix+TrashFolder))
		rules = append(rules, ruleText{Text: fmt.Sprintf(
			"<ID>%s</ID><Filter><Prefix>%s</Prefix></Filter><Status>Enabled</Status><Expiration><Days>%d</Days></Expiration>",
			TrashRuleID, prefix.String(), days)})
	}
	method, body := http.MethodDelete, []byte(nil) // A configuration may not be empty.
	if len(rules) > 0 {
		method, body = http.MethodPut, []byte(`<LifecycleConfiguration xmlns="http://s3.amazonaws.com/doc/2006-03-01/">`)
		for _, rule := range rules {
			body = fmt.Appendf(body, "<Rule>%s</Rule>", rule.Text)
		}
		body = append(body, "</LifecycleConfiguration>"...)
	}
	_, _, err = s.callRules(ctx, method, body, set.minimumSize)
	return failure(ctx, err)
}

func (s *S3) readRules(ctx context.Context) (set ruleSet, err error) {
	if err := s.reach(ctx); err != nil {
		return set, err
	}
	body, header, err := s.callRules(ctx, http.MethodGet, nil, "")
	if code := errorCode(err); code == "NoSuchLifecycleConfiguration" || code == minio.NotImplemented {
		return set, nil
	} else if err != nil {
		return set, failure(ctx, err)
	}
	if err := xml.Unmarshal(body, &set); err != nil {
		return ruleSet{}, fault.Wrap(err, fault.Unavailable, "the bucket's lifecycle rules cannot be read; check its endpoint")
	}
	set.minimumSize = header.Get(minimumSizeHeader)
	return set, nil
}

// callRules makes one request on the lifecycle configuration.
func (s *S3) callRules(ctx context.Context, method string, body []byte, minimumSize string) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	request, err := s.rulesRequest(ctx, method, body, minimumSize)
	if err != nil {
		return nil, nil, err
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		var refusal minio.ErrorResponse
		if xml.Unmarshal(answer, &refusal) != nil || refusal.Code == "" {
			refusal.Code = response.Status
		}
		err = refusal
	}
	return answer, response.Header, err
}

func (s *S3) rulesRequest(ctx context.Context, method string, body []byte, minimumSize string) (*http.Request, error) {
	// Presigning is the one way to learn the bucket's address from the client. Its query, with the credentials, is dropped.
	address, err1 := s.core.Presign(ctx, method, s.bucket, "", time.Minute, nil)
	region, err2 := s.core.GetBucketLocation(ctx, s.bucket)
	keys, err3 := s.core.GetCreds()
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	address.RawQuery = "lifecycle="
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(body)
	request.Header.Set("X-Amz-Content-Sha256", hex.EncodeToString(sum[:]))
	if body != nil {
		request.Header.Set("Content-Md5", contentMD5(body))
		if minimumSize != "" {
			request.Header.Set(minimumSizeHeader, minimumSize)
		}
	}
	return signer.SignV4(*request, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, region), nil
}
