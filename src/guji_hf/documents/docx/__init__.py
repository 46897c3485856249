"""Word documents. Both directions stream the XML, so a long book takes no more memory than a short one."""
