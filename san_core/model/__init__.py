from san_core.model import cross_attention as cross_attention  # registers itself
from san_core.model import dot_product as dot_product  # registers itself
