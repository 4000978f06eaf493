package server

import "winnow/internal/rest"

// Table returns the routes that need a token.
func (s *Server) Table() []rest.Route { return s.table() }
