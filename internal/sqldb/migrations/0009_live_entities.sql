-- A page of live entities does not have to pass over the soft-deleted ones.
CREATE INDEX entity_live_urn ON entity (urn) WHERE deleted_at = 0;
