"""From a corpus and its figures to pages and assets. It knows nothing of MkDocs: the host says where pages live."""
