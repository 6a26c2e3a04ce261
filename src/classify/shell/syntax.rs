//! The syntax tree, as tree-sitter's grammar for bash gives it.

use tree_sitter::{Node, Parser, Tree};

/// The tree of a line. Text that is not bash gives a tree with errors in it.
pub fn parse(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    parser.parse(text, None)
}

/// A node's children, without its keywords and punctuation.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// A node's keywords and punctuation, such as `||`.
pub fn operators<'t>(node: Node<'t>) -> Vec<&'t str> {
    node.children(&mut node.walk())
        .filter(|child| !child.is_named())
        .map(|child| child.kind())
        .collect()
}

/// A node as it is written in the text that was parsed.
pub fn source<'s>(node: Node, text: &'s str) -> &'s str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// Where a node really starts. The parser counts the blanks before some nodes as part of them.
pub fn start_after_blanks(node: Node, text: &str) -> usize {
    node.end_byte() - source(node, text).trim_start().len()
}
