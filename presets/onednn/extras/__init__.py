"""What `dnnl` adds to the C++ API. Python code for oneDNN that no header can give."""
