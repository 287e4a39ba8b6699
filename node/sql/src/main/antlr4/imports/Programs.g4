// The rules of a procedure's body, and of the statements that work outside one too. Sql.g4 imports
// them, and explains the notation.
grammar Programs;

singleProgram: step EOF;

step
  : (label=identifier ':')? 'BEGIN' ('DECLARE' declaration ';')* (step ';')* 'END' endLabel=identifier? # block
  | (label=identifier ':')?
    ( 'LOOP' steps 'END' 'LOOP'
    | 'WHILE' before=expression 'DO' steps 'END' 'WHILE'
    | 'REPEAT' steps 'UNTIL' until=expression 'END' 'REPEAT'
    ) endLabel=identifier?                                                            # loop
  | 'IF' branch ('ELSEIF' branch)* ('ELSE' steps)? 'END' 'IF'                         # ifStep
  | 'CASE' subject=expression? ('WHEN' branch)+ ('ELSE' steps)? 'END' 'CASE'          # caseStep
  | ('LEAVE' | again='ITERATE') identifier                                            # jump
  | ('OPEN' | close='CLOSE') identifier                                               # switchCursor
  | 'FETCH' ('NEXT'? 'FROM')? cursor=identifier
    'INTO' targets+=identifier (',' targets+=identifier)*                             # fetch
  | 'RETURN' expression                                                               # returnStep
  | statement                                                                         # plainStep
  ;

steps: (step ';')+;
branch: expression 'THEN' steps;

declaration
  : identifier (',' identifier)* dataType collation? ('DEFAULT' expression)?          # declareVariables
  | identifier 'CONDITION' 'FOR' (INTEGER | sqlState)                                 # declareCondition
  | identifier 'CURSOR' 'FOR' queryExpression                                         # declareCursor
  | ('CONTINUE' | exit='EXIT') 'HANDLER' 'FOR' caught (',' caught)* step              # declareHandler
  ;

caught: INTEGER | sqlState | word=('SQLEXCEPTION' | 'SQLWARNING') | 'NOT' word='FOUND' | identifier;
sqlState: 'SQLSTATE' 'VALUE'? STRING;

programStatement
  : 'CALL' tableName ('(' (expression (',' expression)*)? ')')?                       # callProcedure
  | 'DO' expression (',' expression)*                                                 # doValues
  | ('SIGNAL' signalled | again='RESIGNAL' signalled?)
    ('SET' identifier '=' expression (',' identifier '=' expression)*)?               # signal
  | 'GET' ('CURRENT' | stacked='STACKED')? 'DIAGNOSTICS' ('CONDITION' expression)?
    receiver '=' identifier (',' receiver '=' identifier)*                                # getDiagnostics
  | 'PREPARE' identifier 'FROM' (STRING+ | USER_VARIABLE)                             # prepare
  | 'EXECUTE' identifier ('USING' USER_VARIABLE (',' USER_VARIABLE)*)?                # execute
  | ('DEALLOCATE' | 'DROP') 'PREPARE' identifier                                      # deallocate
  ;

signalled: sqlState | identifier;
into: 'INTO' (receiver (',' receiver)* | identifier STRING {refuse("SELECT ... INTO a file");});
receiver: USER_VARIABLE | identifier;

// Keywords of these rules that are not reserved.
programWord
  : 'CLOSE' | 'CONDITION' | 'CURRENT' | 'DEALLOCATE' | 'DIAGNOSTICS' | 'DO' | 'EXECUTE' | 'FOUND'
  | 'HANDLER' | 'NEXT' | 'OPEN' | 'PREPARE' | 'STACKED' | 'UNTIL'
  ;
